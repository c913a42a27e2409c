package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/safetext"
)

// The names that main.tf gives.
const (
	install     = "amiroll-live"
	rolledStack = install
	trialStack  = "amiroll-trial"
	emptyGroup  = trialStack + "-empty"

	aliasKey    = "/" + install + "/alias"
	trialKey    = "/" + install + "/trial"
	sameKey     = "/" + install + "/same"
	advancedKey = "/" + install + "/advanced"
)

// longestRun bounds the bill. The cleanup comes on top.
const longestRun = 3 * time.Hour

var errInterrupted = errors.New("it was interrupted")

// session is one run, from asking to destroying.
type session struct {
	in        io.Reader
	out       io.Writer
	terminal  bool
	pause     func(context.Context, time.Duration) error
	config    aws.Config
	terraform terraform
	// folder takes the results and the recordings.
	folder string
	parts  []part
}

// part is steps that build on each other. One that fails ends its part, and no other.
type part struct {
	name  string
	steps []step
}

type step struct {
	name string
	run  func(*trial, context.Context) error
}

var parts = []part{{"rollouts", rolloutSteps}, {"templates", templateSteps}, {"stack", slices.Concat(updateSteps, hookSteps, failureSteps)}}

// getConsent only reads.
func (s *session) getConsent(ctx context.Context) error {
	switch {
	case !s.terminal:
		return errors.New("this spends money, so it must ask first: run it in a terminal")
	case s.config.Region == "":
		return errors.New("no region is set: choose one with AWS_REGION")
	}
	s.config.Retryer = cloud.Retryer
	s.terraform.region, s.terraform.out = s.config.Region, s.out
	caller, err := sts.NewFromConfig(s.config).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return fmt.Errorf("the credentials do not work; sign in, or set AWS_PROFILE: %w", err)
	}
	if err := s.checkRoom(ctx); err != nil {
		return err
	}
	fmt.Fprintf(s.out, "This creates IAM roles, Lambda functions, a table, queues, alarms, two stacks and up to six t4g.micro instances\n"+
		"in account %s, region %s, and pays for them for up to three hours.\nType the account's number to go on: ", *caller.Account, s.config.Region)
	if typed, _ := bufio.NewReader(s.in).ReadString('\n'); strings.TrimSpace(typed) != *caller.Account {
		return errors.New("that is not the account's number, so nothing was created")
	}
	return nil
}

// checkRoom keeps the run, and its cleanup, away from whatever it did not make.
func (s *session) checkRoom(ctx context.Context) error {
	client := cloud.New(s.config)
	for _, name := range []string{rolledStack, trialStack} {
		if stack, err := client.Stack(ctx, name); err != nil {
			return err
		} else if stack != nil {
			return fmt.Errorf("the stack %s exists already. If an earlier run left it, run: %s", name, s.terraform.byHand())
		}
	}
	// Policies have one path per account and region, so a second install would act on the first one's.
	policies, err := client.Policies(ctx)
	if delete(policies, "live-test"); len(policies) > 0 {
		return fmt.Errorf("amiroll is already installed in %s, with the policies %s: choose another region with AWS_REGION",
			s.config.Region, strings.Join(slices.Sorted(maps.Keys(policies)), ", "))
	}
	return err
}

// spend deploys, tries and destroys.
func (s *session) spend(ctx context.Context) (err error) {
	if err := errors.Join(os.MkdirAll(s.folder, 0o755), s.terraform.run(ctx, "init")); err != nil {
		return err
	}
	t := newTrial(s)
	defer func() {
		if ctx.Err() != nil {
			err = errInterrupted
		}
		cleanup := s.cleanUp(context.WithoutCancel(ctx))
		table := t.table()
		fmt.Fprintf(s.out, "\n%s\nThe table and AWS's answers, without account ids, are in %s\n", table, s.folder)
		err = errors.Join(err, t.verdict(), t.recorder.Err, os.WriteFile(filepath.Join(s.folder, "results.txt"), []byte(table), 0o644), cleanup)
	}()
	limited, release := context.WithTimeout(ctx, longestRun)
	defer release()
	if err := s.terraform.run(limited, "apply", "-auto-approve"); err != nil {
		return err
	}
	if err := s.terraform.output(limited, "images", &t.images); err != nil {
		return err
	}
	for _, p := range s.parts {
		err = errors.Join(err, s.runPart(limited, t, p))
	}
	return err
}

func (s *session) runPart(ctx context.Context, t *trial, p part) error {
	for _, next := range p.steps {
		if err := ctx.Err(); err != nil {
			return fmt.Errorf("the part %s was cut short: %w", p.name, err)
		}
		fmt.Fprintf(s.out, "== %s\n", next.name)
		t.recorder.Step = next.name
		if err := next.run(t, ctx); err != nil {
			fmt.Fprintf(s.out, "   failed: %s\n", safetext.Line(err.Error()))
			return fmt.Errorf("the step %s failed: %s", next.name, safetext.Line(err.Error()))
		}
	}
	return nil
}
