"""The sample scene, a reading corner, modelled in code. Lengths are metres and angles degrees; Y is up."""
