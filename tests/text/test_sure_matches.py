"""Which matches `plan --forget` may remove unasked."""

import pytest

from honcho_audit.text import Needle
from honcho_audit.text.sure_matches import doubts_about


@pytest.mark.parametrize(
    ("text", "goes", "stay"),
    [
        (
            "3318",
            "ada has locker **3318**.",
            [
                *("ada shipped b3318fe.", "ada dials 0161 3318 204.", "ada closed WEB-3318."),
                *("ada read #3318.", "ada saved in/3318/a.", "ada has ٣٣١٨."),
            ],
        ),
        ("Rose", "ada is seeing Rose.", ["ada's rent rose.", "ada reads Rose Tremain."]),
        ("may", "ada may travel.", ["ada travels in May."]),
        ("backup", "ada keeps a backup.", ["ada tests backups.", "ada wrote backup_db."]),
        ("4000", "ada owes 4,000.00.", ["ada has a 4K screen."]),
        ("Renee", "ada met Renee's son.", ["ada met Renée."]),
        ("OCD", "ada has OCD.", ["ada wrote ocd in a name."]),
        ("the Wire", "ada loves the Wire.", ["ada cut the wire."]),
        ("June", "ada's niece is June.", ["ada moves in June.", "ada flies on June 3."]),
        ("Bill", "Bill is ada's ex.", ["Bill payment is due.", "ada read the Bill."]),
        ("C", "ada dislikes C.", ["ada writes C++.", "ada knows C#."]),
        ("ケン", "元恋人はケン", ["ケンタッキーが好き"]),
        ("수정", "친구는 수정이다", ["보고서를 수정했다"]),
        ("injury", "ada has an injury.", ["ada had two injuries."]),
        ("1.4", "ada runs tool 1.4.", ["ada runs tool 1.40."]),
    ],
)
def test_one_text_is_sure_and_the_others_are_doubtful_or_near(text, goes, stay):
    needle = Needle.of([text])
    matching = list(filter(needle.found_in, (goes, *stay)))
    doubts = doubts_about(needle, matching, [], ["ada"])
    assert [content for content in matching if content not in doubts] == [goes]
    assert [c for c in stay if c not in doubts and not needle.nearly().found_in(c)] == []
