// Only a host object can be released.
bind([1]) // error
// err: needs a host object, not an array
