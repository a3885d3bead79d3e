# Six inertial sensors on the legs (HuGaDB).
name: legs
label: Legs
version: 1
loader:
  _target_: data_prep.loaders.worn.legs
