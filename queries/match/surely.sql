-- A cheap test that only rows with the whole text pass.
{{match/lowered}} LIKE ANY (CAST(:sure_filters AS bytea[])) -- if :sure_filters
false -- unless :sure_filters
