format: 1
name: Multiply in galculator
app: [galculator]
steps:
  - click: 1
  - click: 2
    then: 12
  - click: \*
  - click: 3
  - click: 4
    then: 34
  - click: "="
    then: 408
