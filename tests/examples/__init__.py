"""For each check, a fault and a near miss. The tests, the snapshots and the manual all use them.

A function is named after its check. It adds rows to a healthy sample, in which bot observes ada in
session chat: the fault if `faulty`, else something that only looks like it. It may return the
command's further arguments, and may write files into the current folder.
"""

from tests.examples import beliefs, speakers, stages
from tests.examples.base import EXAMPLES, add_healthy_talk, converse, healthy

__all__ = ["EXAMPLES", "add_healthy_talk", "beliefs", "converse", "healthy", "speakers", "stages"]
