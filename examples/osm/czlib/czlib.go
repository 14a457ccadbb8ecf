// Package czlib stands in for the cgo package of that name, which the PBF reader
// imports whenever cgo is on and which does not build without zlib's headers.
package czlib

import (
	"compress/zlib"
	"io"
)

// NewReader returns a reader that decompresses r.
func NewReader(r io.Reader) (io.ReadCloser, error) {
	return zlib.NewReader(r)
}
