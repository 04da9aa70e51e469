format: 1
name: Save a note in Mousepad
app: [mousepad, --disable-server]
vars:
  NOTE: Buy more coffee
steps:
  - type: ${NOTE}
    then: {window: \*Untitled 1 - Mousepad}
  - click: File
  - click: Save As...
    then: {window: Save As}
  - press: ctrl+a
    window: Save As
  - type: ${HOME}/note.txt
  - click: {text: Save, role: button}
    then: [{closed: Save As}, {window: "*note.txt - Mousepad"}]
  - expect: ${NOTE}
