//go:build !cgo

package main

import (
	"context"
	"io"
	"runtime"

	"github.com/paulmach/osm"
	"github.com/paulmach/osm/osmpbf"
)

func pbfScanner(r io.Reader) (osm.Scanner, error) {
	return osmpbf.New(context.Background(), r, runtime.GOMAXPROCS(0)), nil
}
