package shell

// Tail keeps at least the last Size bytes that are written to it, and at most twice that.
type Tail struct {
	Size int
	Kept []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.Kept = append(t.Kept, p...)
	if len(t.Kept) > 2*t.Size {
		t.Kept = append(t.Kept[:0], t.Kept[len(t.Kept)-t.Size:]...)
	}
	return len(p), nil
}
