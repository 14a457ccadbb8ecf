//go:build js && wasm

// Wasm gives the page's worker one function, which passes commands to a scene.
package main

import (
	"syscall/js"

	"github.com/astar/astar/examples/playground/scene"
)

func main() {
	s := scene.New()
	handle := js.FuncOf(func(_ js.Value, args []js.Value) any { // js.FuncOf dictates the type
		file := make([]byte, args[1].Length())
		js.CopyBytesToGo(file, args[1])
		report, pictures := s.Handle([]byte(args[0].String()), file)
		reply := js.Global().Get("Array").New()
		reply.Call("push", string(report))
		for _, pixels := range pictures {
			array := js.Global().Get("Uint8ClampedArray").New(len(pixels))
			js.CopyBytesToJS(array, pixels)
			reply.Call("push", array)
		}
		return reply
	})
	js.Global().Call("ready", handle)
	select {}
}
