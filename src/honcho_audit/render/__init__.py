"""Reports as text. A renderer knows no SQL, and treats every string as untrusted."""
