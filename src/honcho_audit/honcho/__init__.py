"""Honcho's own rules, without I/O."""

from .api import route
from .client import DEFAULT_LEVEL, LEVELS, Client, Read, member_flags
from .comparison import DEFAULT_REFERENCE, Comparison, Difference, compare
from .drawer import Drawer, InDrawer, Reader, memory_of
from .dreams import DreamRuns, DreamState
from .queueing import DeriverSigns, WorkUnit, error_class
from .repairs import Change, Repair, merged
from .roles import AGENT_NAMES, is_agent_name, looks_like_agent, role_in_session
from .routing import (
    MEMBER_SETTINGS,
    Layer,
    Member,
    SessionGroup,
    Setting,
    as_flag,
    dig,
    sessions_of,
)
from .setups import Seat, SeatHolders, Setup, setups_of
from .thresholds import VARIABLES, Threshold, Thresholds
