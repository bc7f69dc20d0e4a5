"""What the names of columns mean, in English, Indonesian and the larger European languages."""

import re
from enum import StrEnum
from functools import lru_cache


class Role(StrEnum):
    GAS = "gas"
    TIME = "time"
    DATE = "date"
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
    "ns": "ns|nanos|nanoseconds?",
    "us": "us|μs|micros|microseconds?",
    "ms": "ms|msecs?|millis|millisec(ond)?s?|milidetik",
    "s": "s|secs?|seconds?|detik|sekunden?",
    "min": "mins?|minutes?|menit",
    "h": "h|hours?",
}
_SUFFIX = "( (id|name|no|nr|number))?"
_CLIMATE_PART = r"(dht|sht|aht|htu|bme|bmp|ds|lm)( ?\d\w*)*"
_LABEL = rf"(labels?|class|kelas|klasse|target|category|kategori|jenis|species){_SUFFIX}$"
_TEMPERATURE = r"\w*temp[cf]?|tem|tmp|temp[eé]?r\w*|suhu|温度|온도|температура|celsius|fahrenheit"
_HUMIDITY = (
    r"r ?h|(rel|air)?hum(?![ao])\w*|hmd\w*|umid\w*|moist\w*|(ke)?lemba[bp](an)?|\w*feucht\w*"
    "|влажность|湿度|습도"
)
_TIME = (
    "(date|up|run|unix)?time(stamp)?|elapsed|epoch|millis|micros|waktu|(uhr)?zeit|ti?empo|temps"
    "|tijd|heure|hora|jam|date|datum|tanggal|tgl|fecha|время|时间|時間|시간|created at"
    rf"|^(ts|t ({'|'.join(_TIME_UNITS.values())})|ms|secs?|(milli)?seconds?|detik|minutes?|menit"
    "|hours?)$"
)
_INDEX = "(?<!voc )(?<!nox )(?<!iaq )(?<!quality )index|idx|row|seq|sequence|counter|nomor"
_OTHER = (
    "year|month|notes?|comments?|remarks?|keterangan|catatan|phase|mode|state|status|step|pump"
    "|valve|fan|relay|led|buzzer|alarm|batt(ery)?|vbat|vcc|rssi|lux|flow(rate)?|tvc|cfu|altitude|latitude"
    r"|longitude|press?(ure|i[oó]n|ão)?|baro\w*|[hk]pa|pa$|mbar|\w*druck|tekanan"
)
_GASES = (
    "e?co|[nos]o [23]|o [23]|nox|nh [34]|ch 4|h 2s?|hcho|t?vocs?|iaq|air quality|lpg|smoke|odou?r"
    "|al[ck]oh?ol|m?eth?anol|eth|am+onia|(meth?|prop|but|hex)an[ae]?|hydrogen|acetone|benzene"
    "|toluene|ethylene|formaldehyde|carbon|pp[mb]|resistance|k?ohms?|rs"
)
# Each pattern is sought among the whole words of a name, and the first that matches decides.
# None means that the column's values must decide.
_ROLES = (
    (Role.UNUSED, "heater|heat ?index|dew ?(point)?|cpu|set ?point|remaining|countdown"),
    (Role.RECORDING, f"^(recording|group|run|trial|percobaan){_SUFFIX}$"),
    (Role.LABEL, f"{_LABEL}|^(jenis|kelas|label)|^meat( type)?$"),
    (Role.SPECIMEN, f"^(specimen|spesimen){_SUFFIX}$"),
    (Role.DAY, "^(day|hari)$"),
    (Role.TEMPERATURE, rf"{_TEMPERATURE}|^(t ([cf]|amb\w*|air)|{_CLIMATE_PART} t)$"),
    (Role.HUMIDITY, f"{_HUMIDITY}|^{_CLIMATE_PART} h$"),
    (Role.TIME, _TIME),
    (Role.INDEX, f"{_INDEX}|^(entry id|unnamed 0( \\d)?|level 0)$"),
    (Role.UNUSED, f"{_OTHER}|^{_CLIMATE_PART} p$"),
    (Role.GAS, r"(mq|tgs|mics|sgp|ccs|adc|ain|ch|channel|sensor|gas|[acfgrsv]) ?\d+|^[a-g]$"),
    # These may as well say which gas was offered, or how much of it.
    (None, rf"conc\w*|dose|share|percent\w*|id|^(gas|pp[mb]|{_CLIMATE_PART})$"),
    (Role.GAS, _GASES),
)
_DEGREES = re.compile(r"(?<!\d)(?<!\d )[°º] ?[CF]\b")
_PART_NUMBER = re.compile(r"(?<![A-Za-z])([A-Z]{1,4}-?\d|[a-z]{1,4}\d{3})")  # or a formula
# What programs call a column that nobody named.
_PLACEHOLDER = re.compile(r"\d?\d?|(col|column|field|feature|var|value|unnamed|[xythp]) \d+")


@lru_cache(maxsize=1024)
def words_of(name: str) -> str:
    """The name in lower case, with spaces between its words: TempC(1) gives "temp c 1"."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[^\W\d])(?=\d)", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def is_placeholder(name: str) -> bool:
    return _PLACEHOLDER.fullmatch(words_of(name)) is not None


@lru_cache(maxsize=1024)
def role_of(name: str) -> Role | None:
    """What the name alone says, if anything."""
    words = "index" if name == "#" else words_of(name)
    for role, pattern in _ROLES:
        if role in (None, Role.GAS) and _DEGREES.search(name):
            return Role.TEMPERATURE
        if re.search(rf"\b(?:{pattern})\b", words):
            return role
    return Role.GAS if _PART_NUMBER.search(name) and not is_placeholder(name) else None


def names_the_sensor(name: str) -> bool:
    """Whether a column of this name says which sensor a row is from."""
    return bool(re.fullmatch(rf"(sensor|channel|variable)( type| index)?{_SUFFIX}", words_of(name)))


def time_unit_in(text: str) -> str | None:
    words = words_of(text).split()
    for unit, pattern in _TIME_UNITS.items():
        if any(re.fullmatch(pattern, word) for word in words):
            return unit
    return None


def is_fahrenheit(text: str) -> bool:
    return not {"f", "ºf", "degf", "fahrenheit"}.isdisjoint(words_of(text).split())
