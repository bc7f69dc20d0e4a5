"""What the names of columns mean, in English, Indonesian and the larger European languages."""

import re
from enum import StrEnum


class Role(StrEnum):
    GAS = "gas"
    TIME = "time"
    TEMPERATURE = "temperature"
    HUMIDITY = "humidity"
    RECORDING = "recording"
    LABEL = "label"
    SPECIMEN = "specimen"
    DAY = "day"
    INDEX = "index"
    UNUSED = "not used"


GROUPING_ROLES = (Role.RECORDING, Role.LABEL, Role.SPECIMEN, Role.DAY)

_TIME_UNITS = {
    "us": "us|μs|micros|microseconds?",
    "ms": "ms|msecs?|millis|millisec(ond)?s?|milidetik",
    "s": "s|secs?|seconds?|detik|sekunden?",
    "min": "mins?|minutes?|menit",
    "h": "h|hours?",
}
_SUFFIX = r"( (id|name|no|nr|number))?"
# Each is matched against all of a name's words. The first match counts.
_ROLES = (
    (Role.RECORDING, rf"(recording|group|run|trial|percobaan){_SUFFIX}"),
    (
        Role.LABEL,
        rf"(.* )?(labels?|class|kelas|klasse|target|category|kategori|jenis|species){_SUFFIX}"
        r"|(jenis|kelas|label) .*|meat( type)?",
    ),
    (Role.SPECIMEN, rf"(specimen|spesimen){_SUFFIX}"),
    (Role.DAY, r"day|hari"),
    (
        Role.TEMPERATURE,
        r"(.* )?(temp|tmp|temp[eé]rat\w+|suhu|температура|温度|온도)( .*)?|t [cf]|celsius"
        r"|dht( \d+)? t",
    ),
    (
        Role.HUMIDITY,
        r"(.* )?(rh|hum|humi|h?umid\w*|humedad|влажность|湿度|습도|kelemba[bp]an"
        r"|\w*feucht\w*)( .*)?|dht( \d+)? h",
    ),
    (
        Role.TIME,
        r"(.* )?((date|up|run|unix)?time(stamp)?|elapsed|epoch|millis|micros|waktu|(uhr)?zeit"
        r"|ti?empo|temps|tijd|heure|hora|jam|date|datum|tanggal|tgl|fecha"
        r"|время|时间|時間|시간)( .*)?"
        rf"|ts|t ({'|'.join(_TIME_UNITS.values())})|ms|secs?|seconds?|detik|minutes?|menit|hours?",
    ),
    (Role.INDEX, r"(.* )?(index|idx|row|seq|sequence|counter|nomor)( .*)?|entry id|unnamed 0"),
    (
        Role.UNUSED,
        r"(.* )?(year|month|notes?|comments?"
        r"|remarks?|keterangan|catatan|phase|mode|state|status|step|pump|valve|fan|heater|batt(ery)?"
        r"|vbat|vcc|rssi|pressure|tekanan|altitude|latitude|longitude)( .*)?",
    ),
)
_DEGREES = re.compile(r"(?<!\d)(?<!\d )[°º] ?[CF]\b")
# With no number, "gas" or "ppm" may as well say which gas was offered, or how much of it.
_SENSOR = re.compile(
    r"(.* )?(mq|tgs|mics|sgp|ccs|adc|ain|ch|channel|sensor|gas|[acfgrsv]) ?\d+( .*)?|[a-g]"
)


def words_of(name: str) -> str:
    """The name in lower case, with spaces between its words: TempC(1) gives "temp c 1"."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[^\W\d])(?=\d)", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def role_of(name: str) -> Role | None:
    """What the name alone says, if anything."""
    words = words_of(name)
    for role, pattern in _ROLES:
        if re.fullmatch(pattern, words):
            return role
    if _DEGREES.search(name):
        return Role.TEMPERATURE
    return Role.GAS if _SENSOR.fullmatch(words) else None


def time_unit_in(text: str) -> str | None:
    words = words_of(text).split()
    for unit, pattern in _TIME_UNITS.items():
        if any(re.fullmatch(pattern, word) for word in words):
            return unit
    return None


def is_fahrenheit(text: str) -> bool:
    return not {"f", "ºf", "degf", "fahrenheit"}.isdisjoint(words_of(text).split())
