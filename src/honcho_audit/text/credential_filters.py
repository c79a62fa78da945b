"""Rough tests that Postgres runs, so that Python sees only the rows that may hold a credential.

Postgres builds a regex's states anew for each row, so one regex of all the labels takes six times
as long as these small ones, which hold a piece of each. It folds the case of ASCII alone.
"""

# A value that is more than a plain word.
VALUE = (
    "[A-Za-z][!#$%&*+@^~(=]?[0-9]|[0-9][A-Za-z]|[a-z][A-Z]|[A-Za-z][#$%&@^~]|[A-Za-z][!*+][A-Za-z]"
    "|[^#0-9][0-9]{5}|[a-z]-[0-9]{3}|://|[A-Z]IA"
)
# Of labels after which plain words can be a secret. In VALUE, they would make it thrice as slow.
PLAIN_VALUE_PIECES = ["ssw", "ssp", "pwd", "_pas", "밀번", "phras", "mnemo"]
# What every random value has, and what a token without a label has besides.
SWITCHES = "[0-9][A-Za-z]+[0-9]|[A-Za-z][0-9]+[A-Za-z]|[a-z][A-Z][a-z]?[a-z]?[A-Z]|A[KS]IA"
LONG_RUN = "[A-Za-z0-9_+/=.~%-]{20}"

_IN_ENGLISH = "pass(?:e?(?:[^eisd]|$)|e[ -~]?$)|ps?w|mdp"
_IN_OTHER_LANGUAGES = (
    "nnwo|htwo|ase[nñÑ]|arola|sen(?:or|ha)|skod|lasan|lsz|t kh|a sandi|h[ae]s[lłŁ]o|ifre|masterau"
)
_IN_OTHER_SCRIPTS = (
    "[аА][рР][оО][лЛ]|لمة|סיס|वर्ड|รหัส|비밀|비번|스워|암호|パス|暗証|密[码碼]|口令|[ωΩ][δΔ][ιΙ]"
)
PASSWORD_LABELS = [_IN_ENGLISH, _IN_OTHER_LANGUAGES, _IN_OTHER_SCRIPTS]
PIN_LABELS = (
    "(?:^|[^a-z])pin|otp|cvv|mzahl|(?:[fp]i|lan|pa2?)[ -]?(?:key|code)|(?:[kmprsy]|ion|2fa) code"
)

# Labels after which a plain word or four digits can be a secret. Every row is tested for these.
PLAIN_LABELS = [_IN_ENGLISH, f"{_IN_OTHER_SCRIPTS}|[пП][иИ][нН]|[핀증] ?번호|验证码"]
# These begin with so many common letters that a row must first have one of the pieces.
SLOW_PLAIN_LABELS = [_IN_OTHER_LANGUAGES, PIN_LABELS]
SLOW_PLAIN_PIECES = [
    *("nnwo", "htwo", "trase", "arola", "senor", "senha", "skod", "lasan", "lsz", "t kh", "sandi"),
    *("hasl", "hasł", "hasŁ", "hesl", "ifre", "masterau", "pin", "otp", "cvv", "mzahl", "code"),
    *("wifi", "wi-fi", "wlan", "wpa", "api"),
]

# Labels and commands after which a value need not look random.
OTHER_LABELS = [
    "ke[yn](?:[=:\"'`*는]| [ =:]| is)|cre[dt]|psk|auth|bearer |fied |:/[^ ]*@|sig(?:nature)?=",
    "(?:logg?|sign)(?:s|ed)?[ -]?in| -[pauw]|--user|echo |clave|ugangs|ifiant",
    "hrase|emonic|ookie|overy|@(?:tcp|unix)|jdbc:|[?&]app|:[0-9*]{1,5}:[a-z*]",
    PIN_LABELS,
    "[гГпП][иИ][нН]|계정|로그인|번호|ログイン|[账帳][号號]|验证",
]
KEY_LABELS = [
    "key|token|ssel|cl[éÉ]|clef|jeton|[hil]ave|sleut|se[cg]re",
    "[кК][лЛ][юЮ]|[оО][кК][еЕ][нН]|[еЕ][кК][рР]|키|토큰|시크|キー|トーク|シーク|[钥鑰]|令牌",
]
