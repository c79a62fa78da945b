"""The one way in: `run.run()` takes a request, and gives a judged and masked report."""
