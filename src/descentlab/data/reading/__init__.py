"""Reads a learner's own table.

files and workbook   a path    -> sheets of rows of text
layout               a sheet   -> where the names and the wanted columns are
rows                 a layout  -> the wanted cells of each row of data
cells and columns    the cells -> numbers
totals               which of those rows only sum up the others
read                 those steps in order
"""
