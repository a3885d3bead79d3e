name: etcic_plus
label: ETCICPlus
version: 4
estimator:
  _target_: etcic.ETCICPlus
style: {order: 1, colour: "#c1121f", marker: "o", bold: true}
