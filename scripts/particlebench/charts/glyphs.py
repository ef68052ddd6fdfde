"""Stand-ins for letters that the charts' font lacks, which a PNG would show as boxes."""

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text


def spell_out_missing_letters(figure: Figure) -> bool:
    """Returns whether there were any."""
    font = get_font(findfont(FontProperties()))
    found = False
    for label in figure.findobj(Text):
        text = label.get_text()
        if text.isascii():
            continue
        shown = "".join(letter if letter.isascii() or font.get_char_index(ord(letter))
                        else f"[U+{ord(letter):04X}]" for letter in text)
        label.set_text(shown)
        found |= shown != text
    return found
