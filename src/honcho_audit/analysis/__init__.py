"""What the rows mean, for several commands and checks."""

from .audit import (
    Audit,
    begin_audit,
    once,
    quoter_of,
    require,
    require_rows,
    require_something_to_search,
    warnings_of,
)
from .deriver import (
    deriver_signs,
    dream_runs,
    dream_states,
    overdue_dreams,
    require_own_queue,
    unread_history,
    work_units,
)
from .drawers import DrawerStats, drawer_sizes, drawers_of, growth_of, size_of
from .latency import PERCENTILES, Latency, measure_latency
from .readers import client_readers, drawers_read_by, readers_of
from .session_groups import comparison_of, observed_speakers, session_groups_of
