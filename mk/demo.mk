.PHONY: demo

demo: bin/amiroll ## Play a simulated fortnight: a window, an emergency and two bad images
	@mkdir -p out
	@bin/amiroll simulate demo/fortnight.yaml --page out/demo.html
