package language

// Explorer describes code.
type Explorer interface{}
