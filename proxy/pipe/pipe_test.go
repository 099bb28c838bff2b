package pipe

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"testing"
)

func newPipe(t *testing.T) (in, out *os.File) {
	in, out, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = in.Close(), out.Close() })
	return in, out
}

func TestEveryByteArrivesInOrder(t *testing.T) {
	source := rand.NewChaCha8([32]byte{1})
	sent := make([]byte, 3<<20)
	_, _ = source.Read(sent)
	for _, blocking := range []bool{false, true} {
		in, out := newPipe(t)
		if blocking {
			in.Fd()
			out.Fd()
		}
		go func() {
			defer out.Close()
			for rest, random := sent, rand.New(source); len(rest) > 0; {
				n, err := Quick(out).Write(rest[:min(len(rest), random.IntN(1<<random.IntN(20)))])
				if err != nil {
					return
				}
				rest = rest[n:]
			}
		}()
		if got, err := io.ReadAll(Quick(in)); err != nil || !bytes.Equal(got, sent) {
			t.Errorf("blocking %t: got %d of %d bytes, %v", blocking, len(got), len(sent), err)
		}
	}
}

func TestFailuresAreTheFilesOwn(t *testing.T) {
	in, out := newPipe(t)
	reader := Quick(in)
	_ = in.Close()
	if _, err := reader.Read(make([]byte, 1)); !errors.Is(err, os.ErrClosed) {
		t.Errorf("reading a closed file gave %v", err)
	}
	if n, err := Quick(out).Write([]byte("lost")); n != 0 || err == nil {
		t.Errorf("writing to no reader gave %d, %v", n, err)
	}
}
