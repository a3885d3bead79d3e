# Six Kinect joints of storytellers, labelled by the phase of each gesture.
name: gestures
label: Gestures
version: 1
loader:
  _target_: data_prep.loaders.tracked.gestures
