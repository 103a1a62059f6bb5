package liveviewtest

// Touch puts a finger on the screen ("touchStart"), moves it ("touchMove") or lifts it ("touchEnd").
func (p *Person) Touch(step string, at ...Point) {
	p.t.Helper()
	points := []map[string]float64{}
	for _, point := range at {
		points = append(points, map[string]float64{"x": point.X, "y": point.Y})
	}
	p.Call("Input.dispatchTouchEvent", map[string]any{"type": step, "touchPoints": points}, nil)
}

// Swipe moves a finger over the screen without resting it first.
func (p *Person) Swipe(from, to Point) {
	p.t.Helper()
	p.touchDown(from)
	p.Touch("touchMove", to)
	p.Touch("touchEnd")
}

// touchDown does not wait for the reply, so that a busy machine does not make a long press of it.
func (p *Person) touchDown(at Point) {
	p.conn.Send(p.t.Context(), "Input.dispatchTouchEvent", map[string]any{"type": "touchStart", "touchPoints": []map[string]float64{{"x": at.X, "y": at.Y}}})
}
