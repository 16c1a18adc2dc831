package cells

import (
	"io"
	"sync"
)

// Capped returns a source that gives the error tooLarge if it unpacks to more than
// most bytes, and does so early, before its reader has filled the memory.
//
// A ZIP archive states its sizes and is held to them. A gzip states its size modulo
// 4 GB and for its last part only, so one that is on course to pass the cap is first
// unpacked to nowhere and counted.
func (s Source) Capped(most int64, tooLarge error) Source {
	open := s.Open
	count := sync.OnceValue(func() error {
		r, err := open()
		if err != nil {
			return err
		}
		defer r.Close()
		// Damage is left for the real pass, which can name the line.
		if size, _ := io.CopyN(io.Discard, r, most+1); size > most {
			return tooLarge
		}
		return nil
	})
	s.Open = func() (io.ReadCloser, error) {
		if s.Packed && s.Size > most {
			return nil, tooLarge
		}
		r, err := open()
		if u, ok := r.(*unpacking); ok && u.left != nil {
			return &watched{unpacking: u, most: most, count: count, lastLeft: u.left()}, nil
		}
		return r, err
	}
	return s
}

// watched projects the size of a gzip from the stretch that it last unpacked.
type watched struct {
	*unpacking
	most  int64
	count func() error

	lastSize, lastLeft int64
}

func (w *watched) Read(p []byte) (int, error) {
	const stretches = 4096 // to the cap
	n, err := w.unpacking.Read(p)
	likely := float64(w.size)
	if grown, left := w.size-w.lastSize, w.left(); grown > w.most/stretches && left < w.lastLeft {
		likely += float64(grown) / float64(w.lastLeft-left) * float64(left)
		w.lastSize, w.lastLeft = w.size, left
	}
	if likely > float64(w.most) {
		if err := w.count(); err != nil {
			return 0, err
		}
	}
	return n, err
}
