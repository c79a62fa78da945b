def test_failed_and_long_failing_rows(sample, findings):
    sample.tables["message_embeddings"][0] |= {"sync_state": "failed", "sync_attempts": 20}
    sample.tables["documents"][0] |= {"sync_state": "pending", "sync_attempts": 7}
    sample.wait(hours=5)
    sample.heartbeat()
    (finding,) = findings(sample, "embedding-failed")
    assert "1 message and 1 observation" in finding["message"]


def test_near_misses(sample, findings):
    sample.tables["message_embeddings"][0] |= {"sync_state": "pending", "sync_attempts": 2}
    sample.tables["documents"][0] |= {"sync_state": "failed", "deleted_at": sample.now}
    assert findings(sample, "embedding-failed") == []
