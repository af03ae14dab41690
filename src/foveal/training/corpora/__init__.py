"""One loader per corpus, each with its quirks mended and its fixed split."""
