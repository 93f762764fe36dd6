"""The steps of the pointer model that training and inference share: window, features, actions."""
