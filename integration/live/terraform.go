package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
)

type terraform struct {
	program, folder, region string
	out                     io.Writer
}

// lossy drops what cannot be written, as Terraform must outlive a closed terminal.
type lossy struct{ to io.Writer }

func (l lossy) Write(text []byte) (int, error) {
	_, _ = l.to.Write(text)
	return len(text), nil
}

func (t terraform) run(ctx context.Context, args ...string) error {
	return t.runInto(ctx, lossy{t.out}, args...)
}

func (t terraform) runInto(ctx context.Context, stdout io.Writer, args ...string) error {
	cmd := exec.CommandContext(ctx, t.program, append([]string{"-chdir=" + t.folder}, args...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), "AWS_REGION="+t.region, "TF_INPUT=0"), stdout, lossy{t.out}
	// One interrupt lets Terraform save its state, and a second loses it. So it gets ours, and not the terminal's too.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	leaveProcessGroup(cmd)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("terraform %s failed: %w", args[0], err)
	}
	return nil
}

func (t terraform) output(ctx context.Context, name string, into any) error {
	var text bytes.Buffer
	if err := t.runInto(ctx, &text, "output", "-json", name); err != nil {
		return err
	}
	return json.Unmarshal(text.Bytes(), into)
}

func (t terraform) byHand() string {
	return fmt.Sprintf("AWS_REGION=%s %s -chdir=%s destroy", t.region, t.path(), t.folder)
}

// path is where the program is, as make puts its own on PATH only for the run.
func (t terraform) path() string {
	if found, err := exec.LookPath(t.program); err == nil {
		return found
	}
	return t.program
}
