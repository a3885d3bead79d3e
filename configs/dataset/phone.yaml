# A phone at the waist, through six daily activities (HAPT).
name: phone
label: Phone
version: 1
loader:
  _target_: data_prep.loaders.worn.phone
