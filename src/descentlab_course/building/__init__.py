"""From source/ to everything that is made from it: releases, walkthroughs and new folders."""
