package fault

// Wire is an error in a form that can travel as JSON.
type Wire struct {
	Kind   Kind     `json:"kind"`
	Text   string   `json:"text"`
	Advice []Advice `json:"advice,omitempty"`
}

// ToWire keeps err's kind, text and advice. For nil it returns the zero Wire.
func ToWire(err error) Wire {
	if err == nil {
		return Wire{}
	}
	return Wire{KindOf(err), err.Error(), AdviceOf(err)}
}

// Err returns the error that w was made from, or nil for the zero Wire. It no longer matches any sentinel.
func (w Wire) Err() error {
	if w.Kind == 0 {
		return nil
	}
	return w.Kind.Wrap(wireError{&w})
}

type wireError struct{ wire *Wire }

func (e wireError) Error() string { return e.wire.Text }
