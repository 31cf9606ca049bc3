"""Text as the engine sees it: decoding, compared forms, tokens and sentences."""
