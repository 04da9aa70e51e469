format: 1
name: "</script><img src=x onerror=alert(1)>"
app: [order_desk.py, "${FOLDER}/received", "@${FOLDER}/settings"]
screen: {size: 1920x1080, scale: 1}
account: account-A
account_in: Signed in as ${account}
steps:
  - click: {role: text, near: Note}
    window: Orders
    region: [105, 107, 224, 32]
    screenshot: f43d890f499d
  - type: Rush
    window: Orders
    screenshot: 2a04372aa55d
    then: Rush
  - click: {text: Ship, near: Order 103}
    window: Orders
    region: [216, 255, 62, 33]
    screenshot: bd614b944353
    then: Shipped order 103
    once: ship-103
  - click: Export
    window: Orders
    region: [353, 387, 76, 33]
    screenshot: ddb26ecf4046
    then: {window: Export orders}
  - click: Confirm
    window: Export orders
    region: [99, 68, 93, 33]
    screenshot: 82278dc9f50f
    context: Export 4 orders?
    then: [{closed: Export orders}, Export finished]
