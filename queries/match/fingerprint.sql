-- 64 bits that stand for `content` in its workspace, which keeps a sort narrow.
hashtextextended(content, hashtextextended(workspace, 0))
