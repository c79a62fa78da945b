import pytest

from honcho_audit.text.numbers import ungrounded_values


@pytest.mark.parametrize(
    ("said", "stated", "ungrounded"),
    [
        ("about 25k", "25,000", []),
        ("about 25k", "31,000", ["31,000"]),
        ("예산은 3만이야", "30000", []),
        ("2만 5천", "25000", []),
        ("하지만 좋아", "25000", ["25000"]),
        ("two hundred and six", "206", []),
        ("17,5 Grad and 1.250 Euro", "17.5 and 1250", []),
        ("85% or .5 or 150.50", "0.85, 0.5 and 150.5", []),
        ("python 3.11.7", "v3.11", []),
        ("version 1.1", "version 1.2", ["1.2"]),
        ("nothing", "on 2026-03-14 at 09:30:15, since 2019, in May 2027, 42 times", []),
        ("nothing", "user-100200 likes sha256 and x86", []),
        ("two and a half, or half a dozen", "2.5, 0.85 and 4096", ["0.85", "4096"]),
        ("twelve dozen, a quarter each", "144 at 0.25", []),
        ("zero point eight five", "0.85, not 0.95", ["0.95"]),
        ("a hundred times", "31000", ["31000"]),
        ("next year", "a trip for 2027", []),
        ("nothing", "$2027 for 2030 tokens", ["2027", "2030"]),
        ("nothing", "a budget of 2000", ["2000"]),
        ("매출 410만", "4.1 million, or 4,100,000", []),
        ("매출 410만 원", "4.7 million won", ["4.7 million"]),
        ("매출 410만", "7 million or 410 million", ["7 million", "410 million"]),
        ("4,100,000", "4.1 million, 410만", []),
        ("4.1M, or 2,5 Millionen", "4.1 million and 2.5 million", []),
        ("사백십만", "4.1 million", []),
        ("two and a half million", "2.5 million", []),
        ("2만 5천 원", "25k, not 31,000 or 20000", ["31,000", "20000"]),
        ("25000", "2만 5천, 3만 5천", ["3만 5천"]),
        ("1억 2천만", "120 million, 0.12 billion, 130 million", ["130 million"]),
        ("125 million", "1억 2500만", []),
        ("1억 2천 들었어", "120 million", []),
        ("만 5천", "15000", []),
        ("2万5", "25000", []),
        ("월세 50만 2년", "500,000", []),
        ("nothing", "a 4K screen", []),
        ("총 1150으로 했어", "11.5 million won", []),
        ("총 1150으로 했어", "12.5 million won", ["12.5 million"]),
        ("연봉 5천, 월세는 65 정도", "₩50,000,000 and rent of 650,000", []),
        ("총 1150으로 했어", "11.5 million users", ["11.5 million"]),
        ("총 1150으로 했어", "a price of $11.5 million", ["11.5 million"]),
        ("1150개에 1150원", "11.5 million won", ["11.5 million"]),
        ("a total of 1150", "11.5 million won", ["11.5 million"]),
    ],
)
def test_spellings(said, stated, ungrounded):
    assert ungrounded_values(stated, said, ["user-100200"]) == ungrounded


def test_a_long_list_of_numbers_is_read_to_its_end():
    readings = ",".join(str(number % 10) for number in range(100_000))
    assert ungrounded_values("ada saw 1520 and 2600.", f"[{readings}], then 2.6k", []) == ["1520"]
