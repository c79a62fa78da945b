"""Parts of a command that find nothing, and are listed among its checks when they fail."""

from ..findings import Check
from ..states import Severity, Stage

CLIENT_FILE = Check("client-file", 90, Stage.RECALL, Severity.ERROR, command="clients")
DATABASE = Check("database", 91, Stage.DRAWER, Severity.ERROR, command="clients")
TRANSCRIPTS = Check("transcripts", 92, Stage.CAPTURE, Severity.ERROR, command="capture")
EXPORT = Check("export", 93, Stage.DRAWER, Severity.ERROR, command="export")
INSTALL_FILE = Check("install-file", 94, Stage.CAPTURE, Severity.ERROR, command="why")
JUDGE = Check("judge", 95, Stage.DRAWER, Severity.ERROR, command="review")
