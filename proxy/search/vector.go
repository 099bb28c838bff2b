package search

import "math"

// A vector is a point in the model's space. Those that meet have the same length.
type vector []float32

func (v vector) add(other vector, weight float32) {
	for i, x := range other[:len(v)] {
		v[i] += weight * x
	}
}

// dot keeps four sums, so that no addition waits for the one before it.
func (v vector) dot(other vector) float32 {
	var a, b, c, d float32
	for ; len(v) >= 4 && len(other) >= 4; v, other = v[4:], other[4:] {
		a += v[0] * other[0]
		b += v[1] * other[1]
		c += v[2] * other[2]
		d += v[3] * other[3]
	}
	for i, x := range v {
		a += x * other[i]
	}
	return a + b + c + d
}

// normalize scales v to length 1, unless it is zero, and returns the length that it had.
func (v vector) normalize() float32 {
	length := float32(math.Sqrt(float64(v.dot(v))))
	if length > 0 {
		scale := 1 / length
		for i := range v {
			v[i] *= scale
		}
	}
	return length
}
