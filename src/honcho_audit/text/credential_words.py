"""The words that announce a credential, and those of plain talk about one. All are lower case."""

import unicodedata

# Korean, Japanese and Chinese attach their words directly to a value, so these scripts end it.
CJK = r"\u1100-\u11ff\u3000-\u30ff\u3130-\u318f\u3400-\u9fff\uac00-\ud7af\uff00-\uffef"
_LETTER = "a-zà-ɏа-яё"


def _either(choices: str) -> str:
    """Choices apart by white space, with `~` for a space, in both Unicode spellings."""
    composed = [choice.replace("~", " ") for choice in choices.split()]
    decomposed = [unicodedata.normalize("NFD", choice) for choice in composed]
    return f"(?:{'|'.join(dict.fromkeys(composed + decomposed))})"


def _whole(choices: str) -> str:
    return f"(?<![{_LETTER}]){_either(choices)}(?![{_LETTER}])"


PASSWORD = "|".join(
    [
        _either("""
            pass~?words? passwd pass[~-]?phrase passcode passwort kennwort mots?~de~passe
            contrase(?:ñ|n)a palavra[~-]passe parola~d.ordine wachtwoord lösenord adgangskode
            salasana jelszó mật~khẩu kata~sandi парол(?:ем|ь|я|и|ю) كلمة~(?:المرور|السر)
            סיסמ[הא] पासवर्ड รหัสผ่าน 비밀~?번호 비번 패스워드 암호(?!화) パスワード パスフレーズ
            暗証番号 密码 密碼 口令
        """),
        _whole("pw pword pswd psw passw mdp senha hasło haslo heslo passord şifre(?:m|si)? parola"),
        "κωδικ[όο]ς",
        _whole("requirepass masterauth (?:store|key|db)pass"),
    ]
)
# These have everyday meanings too, so a plain word after them is not a value.
LOGIN = "|".join(
    [
        _either("credentials? zugangsdaten identifiants credenciales credenciais credenziali"),
        _whole("""
            pass pwd psk creds secret clave логин log(?:s|ged)?[~-]?in sign(?:s|ed)?[~-]in
            (?:wi-?fi|wlan|wpa2?)[~-]?(?:key|code)
        """),
        _either("계정 로그인 ログイン 账号 帳號"),
    ]
)
PIN = "|".join(
    [
        _whole("""
            pin(?:[~-]?(?:code|number))? otp cvv пин(?:-код)? geheimzahl
            (?:access|door|alarm|unlock|security|recovery|backup|verification|2fa)~code
        """),
        _either("핀~?번호 인증~?번호 验证码"),
    ]
)
KEY = "|".join(
    [
        _either("""
            key(?![a-z]) token(?![a-z]) schlüssel ключ(?:ом|а)? токен(?:ом|а)? 키(?!보|워) 토큰
            시크릿 キー トークン シークレット 密钥 秘钥 密鑰 金鑰 令牌
        """),
        _whole("clé clef jeton chave chiave llave sleutel secreto segredo segreto секрет"),
    ]
)
PUBLIC_KEY_KIND = _whole("""
    public pub primary foreign cache sort partition idempotency unique host object row session
    routing unit page next
""")

IS = "|".join(
    [
        _whole("""
            is was are be reads remains becomes ist lautet war est était c.est es era será é è
            é~a jest är er adalah là это будет был теперь такой
        """),
        "['’]s(?= )",
        _either("이?는 은 가 이 は が 是 为 為"),
    ]
)
NOW = _whole("now still just currently actually simply jetzt maintenant ahora agora ora 现在 就")
FOR = _whole("for of on to at für fürs vom von zum pour du de del para do da per di для от к")
TO = "|".join([_whole("to auf zu en par a por para in на"), _either("를 을 を 成")])
CHANGED = _either("""
    chang set updat rotat änder setz cambi mud alter troc impost мени меня установ
""")
# Between a value and the word after it, as in "uses X as the password".
AS = _whole("as als comme como come как в~качестве")
IS_THE = "|".join([AS, IS, _whole("for"), _either("를 을 を 作为 作為 当作 用作")])
# What may follow a value that is a plain word.
CLOSING = "|".join(
    [
        _whole("and but btw now if so und et y и"),
        _either("입니다 이다 이야 야 이?에요 예요 이?고 임 이?라고 です だ"),
    ]
)
# A random value after one of these is a name, not a secret.
NAMING = _whole("""
    id ids commit sha hash session message observation workspace peer ticket issue build version
    revision request branch container user username host server 커밋
""")

FUNCTION_WORD = _whole("""
    a an the this that these those it its my your his her our their me you him them one not no yes
    in on at of to for from by with as and or but if so too very is was are be been has have had
    will can must should what which who how where when why there here
""")
# What a password is said to be. Participles and most adjectives are known by their ending.
STATE = "|".join(
    [
        FUNCTION_WORD,
        _whole("""
            wrong right correct incorrect valid invalid weak strong long short good fine okay
            safe unsafe secure insecure secret private public empty blank null none true false
            same different similar identical unique random simple easy hard complex tricky
            gone lost known unknown forgotten stolen broken hidden written given taken chosen
            shown sent kept reset unset stale fresh ready done over back down live dead mine
            yours hers ours theirs above below inside elsewhere somewhere nowhere everywhere
            optional mandatory necessary temporary permanent important confidential default
            plain plaintext cleartext text string numeric alphanumeric enough better worse
            longer shorter stronger weaker safer easier harder simpler older newer today tomorrow
            yesterday again soon later next last first current present absent garbage junk
            awful great poor silly dumb stupid clear unclear open free local personal critical
            essential patience fake real irrelevant sufficient insufficient redundant obsolete
            overdue standard common unusual normal legit lowercase uppercase overkill rubbish
            password passwords passphrase secrets token policy field manager hash login email
            name username vault bitwarden lastpass keepass keychain bcrypt scrypt blah
            falsch richtig korrekt sicher unsicher geheim leer schwach stark kurz lang pflicht
            abgelaufen vergessen bekannt unbekannt alt gleich anders einfach optional weg
            faux bon fort court vide perdu requis mauvais trop nouveau inconnu
            correcta correcto incorrecta incorrecto segura insegura débil fuerte corta larga
            secreta nueva vieja misma otra fácil difícil válida inválida correta incorreta fraca
            forte curta longa nova antiga corretta sicura debole lunga vuota nuova vecchia segreta
            fout goed
        """),
        r"[a-z-]{2,}(?:ed|ing|ly|[ai]ble|ive|ous|less|ful|tion|proof)",
        _either(r"""
            (?:un|ab|zurück)?ge\w+(?:t|en) \w{3,}(?:ig|lich|iert|bar) \w{3,}(?:ée?|aire|oire)
            \w{3,}(?:ad|id|[oóaá]ri)[ao] \w{4,}(?:ata|uta|ita)
        """),
    ]
)
