"""Add the rows of new.csv to ledger.xlsx, as a person would with openpyxl."""

import csv
from datetime import date

import openpyxl

book = openpyxl.load_workbook("ledger.xlsx")
with open("new.csv", newline="", encoding="utf-8") as file:
    for day, customer, city, quantity, price, note in list(csv.reader(file))[1:]:
        row = (date.fromisoformat(day), customer, city, int(quantity), float(price), note)
        book["Ledger"].append(row)
book.save("ledger.xlsx")
