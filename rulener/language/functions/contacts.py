"""Phone numbers, by phonenumbers, and IP addresses."""

import ipaddress

from rulener.language.arithmetic import Number
from rulener.language.functions.basic import as_text
from rulener.text.forms import spaced


def phone(text: str | Number, countries: str = "") -> str | None:
    """The phone number as +31201234567, if it has a possible length. Without a country code, it tries `countries`."""
    import phonenumbers  # slow to import, and many texts have no phone number

    written = spaced(as_text(text))
    for country in countries.upper().split() or [phonenumbers.UNKNOWN_REGION]:
        try:
            number = phonenumbers.parse("+" + written[2:] if written.startswith("00") else written, country)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE:
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return None


def ip(text: str) -> bool:
    """Whether the text is an IP address, of version 4 (with or without a port) or 6."""
    try:
        ipaddress.ip_address(text.partition(":")[0] if text.count(":") == 1 else text)
    except ValueError:
        return False
    return True
