"""Phone numbers, by phonenumbers, and IP addresses."""

import ipaddress

from rulener.language.arithmetic import Number
from rulener.language.functions.basic import as_text
from rulener.text.forms import spaced


def phone(text: str | Number, countries: str = "") -> str | None:
    """The phone number as +31201234567, if it has a possible length.

    One without a country code is of the first of `countries` in which it is valid, or else possible.
    """
    import phonenumbers  # slow to import, and many texts have no phone number

    written = spaced(as_text(text))
    possible = []
    for country in countries.upper().split() or [phonenumbers.UNKNOWN_REGION]:
        try:
            number = phonenumbers.parse("+" + written[2:] if written.startswith("00") else written, country)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE:
            if phonenumbers.is_valid_number(number):
                return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
            possible.append(number)
    return phonenumbers.format_number(possible[0], phonenumbers.PhoneNumberFormat.E164) if possible else None


def ip(text: str) -> bool:
    """Whether the text is an IP address, of version 4 (with or without a port) or 6."""
    try:
        ipaddress.ip_address(text.partition(":")[0] if text.count(":") == 1 else text)
    except ValueError:
        return False
    return True
