"""Work in from a learning platform, and marks back out.

collect:  archive -> downloads -> worksheet -> roster -> unpack -> filing
lateness: settings + times + records -> late
export:   late -> export, or table -> layouts -> sheets -> matching -> fill
"""
