"""Builds a seeded, Honcho-shaped database of a given size."""

import random
from pathlib import Path

from benchmarks.layout import create_indexes, create_tables

RARE_NUMBER, RARE_KOREAN, RARE_LATIN, COMMON_WORD = (
    "0.8537",
    "물푸레나무",
    "threshfield",
    "redeploy",
)
DESCRIPTIONS = {
    "English": "when should the old quince trees in our orchard be pruned before the meeting",
    "Korean": "모과나무 가지치기는 회의 전에 언제 하기로 했지",
}
NUMBER_FACTS = [str(number) for number in random.Random(2).sample(range(1000, 9100), 50)]
WORD_FACTS = [
    "".join(random.Random(n).choices("abcdefghijklmnopqrstuvwxyz", k=8)) for n in range(50)
]

_ENGLISH = (
    "the a of and to in is it that for with on as was this from we after before should could "
    "server request cache worker build branch test log table index query note file folder report "
    "garden ticket meeting invoice window memory token key reply draft review change error limit "
    "reads writes fails passes moves checks opens closes stores sends keeps needs takes shows "
    "slow fast empty large small stale fresh nightly weekly shared local remote first last next"
)
_KOREAN = (
    "서버 요청 캐시 작업 빌드 가지 시험 기록 표 색인 질문 메모 파일 폴더 보고서 회의 청구서 "
    "창문 기억 답장 초안 검토 변경 오류 한도 읽고 쓰고 실패해 통과해 옮기고 확인해 "
    "열고 닫고 저장해 보내고 느린 "
    "빠른 비어 있는 작은 오래된 새로운 밤마다 매주 함께 먼저 다음에 그리고 하지만 그래서 다시 지금"
)
# From 3.2 premises move to a table, and from 3.5 new observations cite a message.
_RESHAPE = """
INSERT INTO document_sources (workspace_name, derived_id, source_id, position)
SELECT workspace_name, id, source, n FROM documents,
       jsonb_array_elements_text(nullif(source_ids, 'null')) WITH ORDINALITY AS premise(source, n);
INSERT INTO conclusion_source_messages (workspace_name, conclusion_id, message_id)
SELECT workspace_name, id, bench.id('m', (internal_metadata #>> '{message_ids, 1}')::bigint)
FROM documents, bench.size WHERE level = 'explicit' AND created_at > bench.at(blocks * 9);
ALTER TABLE documents ALTER source_ids TYPE jsonb USING NULL;
"""


def sentences(chance):
    """2,000 English sentences and 2,000 Korean ones, of about 100 bytes."""
    for words in (_ENGLISH.split(), _KOREAN.split()):
        for _ in range(2000):
            sentence = chance.choice(words).capitalize()
            while len(sentence.encode()) < 94:
                sentence += " " + chance.choice(words)
            yield sentence + "."


def build(database, shape, messages, people=20):
    with database.connect(autocommit=True) as connection:
        run = connection.execute
        run("SET maintenance_work_mem = '1GB'; CREATE SCHEMA bench; CREATE EXTENSION vector")
        create_tables(connection, shape, "vector(1536)")
        run("CREATE TABLE bench.size (blocks bigint, people int)")
        run("INSERT INTO bench.size VALUES (%s, %s)", [messages // 10, people])
        run("CREATE TABLE bench.sentence (n int PRIMARY KEY, text text)")
        with connection.cursor().copy("COPY bench.sentence FROM STDIN") as copy:
            for row in enumerate(sentences(random.Random(1))):
                copy.write_row(row)
        run("ANALYZE; SET jit = off")
        run(Path(__file__).with_name("fill.sql").read_text())
        if shape == "3.6":
            run(_RESHAPE)
        run("DROP SCHEMA bench CASCADE")
        create_indexes(connection, shape, for_text=True)
        run("VACUUM (FREEZE, ANALYZE)")
        run("CHECKPOINT")
