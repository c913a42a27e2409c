# Small, plausible breakages of amiroll, each of which the checkers must catch on a generated scenario.
#
#   promise  The promise that it breaks. A violation of any other does not count.
#   draws    Optional: a pattern that a scenario's text must match to be worth playing. It only speeds a search up.
#   long     Optional: true for a mutant that needs the seeds of weeks to months, in place of those of two hours.
#   edits    Each `old` must be in the body of exactly one function under internal/, however it is spaced.
#            `new` takes its place, and can use only what that file imports.
#
# make mutants MUTANT=name runs one, STORY=1 prints its timeline, and REMEMBER=1 writes seeds.yaml.

- name: ignores-windows
  promise: 1
  edits:
    - {old: 'return time.Time{}, false } closes := opening.Closes', new: 'return now.Add(time.Hour), true }; closes := opening.Closes'}

- name: ignores-freezes
  promise: 1
  draws: freezes
  edits:
    - {old: 'if _, frozen := calendar.Frozen(now); !open || frozen {', new: 'if !open {'}

- name: pause-holds-only-all
  promise: 1
  draws: '"action":"pause"'
  edits:
    - {old: 'case pause.Until.IsZero(): return pause, true', new: 'case pause.Until.IsZero(): return pause, pause.Selector.All'}

- name: refresh-opens-windows-for-good
  promise: 1
  draws: '"action":"refresh"'
  edits:
    - {old: '(ordered && p.WaivedByRefresh)', new: '(len(d.Record.Receipts) > 0 && p.WaivedByRefresh)'}
    - {old: '(p.WaivedByRefresh && d.Record.Rollout.Origin != nil)', new: '(p.WaivedByRefresh && len(d.Record.Receipts) > 0)'}

- name: resets-other-parameters
  promise: 2
  edits:
    - {old: 'parameter.UsePreviousValue = aws.Bool(true)', new: 'if present.Value == "****" { continue }; parameter.UsePreviousValue = aws.Bool(true)'}
    - {old: 'stack: w.Stack}); found != nil { return refusal(found, false)', new: 'stack: w.Stack}); found != nil { return nil'}

- name: tags-the-stack
  promise: 2
  edits:
    - {old: 'ChangeSetType: types.ChangeSetTypeUpdate,', new: 'ChangeSetType: types.ChangeSetTypeUpdate, Tags: []types.Tag{{Key: aws.String("patched-by"), Value: aws.String("amiroll")}},'}
    - {old: 'stack: w.Stack}); found != nil { return refusal(found, false)', new: 'stack: w.Stack}); found != nil { return nil'}

- name: accepts-every-risk
  promise: 2
  draws: '(declared|replacing).*set_capacity'
  edits:
    - {old: 'return d.Policy.Accepts(risk.Code)', new: 'return true'}

- name: passes-the-wrong-size
  promise: 2
  draws: keep_capacity
  edits:
    - {old: 'Value: strconv.Itoa(size)}', new: 'Value: strconv.Itoa(size - 1)}'}

- name: keeps-capacity-unasked
  promise: 2
  draws: sized
  edits:
    - {old: 'if !rules.KeepCapacity { return nil }', new: ''}
    - {old: 'if rules.KeepCapacity { m, _ = keepSizes(m) }', new: 'm, _ = keepSizes(m)'}

- name: ignores-exceptions
  promise: 8
  draws: except
  edits:
    - {old: 'return !slices.Contains(s.Except, root.Name) && !s.exceptsGroup(group, tags) && (s.MatchesStack(root.Name, root.Tags) || s.MatchesGroup(group, tags))', new: 's.Except = nil; return s.MatchesStack(root.Name, root.Tags) || s.MatchesGroup(group, tags)'}

- name: refresh-terminates-first
  promise: 3
  edits:
    - {old: 'aws.Int32(int32(wanted.MinHealthy))', new: 'aws.Int32(min(90, int32(wanted.MinHealthy)))'}

- name: refresh-states-no-maximum
  promise: 3
  edits:
    - {old: 'aws.Int32(int32(wanted.MaxHealthy))', new: 'nil'}

- name: workloads-take-no-turns
  promise: 3
  draws: node-a
  edits:
    - {old: 'if !r.TerminatesFirst || r.HoldsTurn {', new: 'if true {'}

- name: groups-of-a-stack-go-together
  promise: 3
  draws: 'quorum.*twin'
  edits:
    - {old: 'if filled, failure := vacancyFilled(d, member.Name); !filled || !takeTurn(d) {', new: 'if filled, failure := vacancyFilled(d, member.Name); (!filled && d.Record.Rollout.Vacancy.Group == member.Name) || !takeTurn(d) {'}

- name: ends-a-node-of-a-short-group
  promise: 3
  draws: terminate-first
  edits:
    - {old: 'if group := d.ShortGroup(); group != "" {', new: 'if group := ""; group != "" {'}

- name: next-node-awaits-no-verdict
  promise: 3
  draws: '(?s)(hold":"never.*terminate-first|terminate-first.*hold":"never)'
  edits:
    - {old: 'if ro.Undo == nil && (!evidence.AllJudged(d) || !evidence.AllJoined(d) || !evidence.TargetsJudged(d)) {', new: 'if false {'}
    - {old: 'wait := max(warmup(d, member), member.Warmup)', new: 'wait := member.Warmup'}

- name: undoes-a-quorum-by-refresh
  promise: 3
  draws: quorum-lost
  edits:
    - {old: '(d.Policy.Refresh.Strategy != policy.TerminateFirst && !back) {', new: 'd.Policy.Refresh.Strategy != policy.TerminateFirst || back {'}

- name: request-skips-a-quorums-order
  promise: 3
  draws: '(?s)order":\["node-c.*max_parallel":20'
  edits:
    - {old: 'if d.Record.Order == nil || !d.Record.TerminatesFirst {', new: 'if true {'}
    - {old: 'p.RequestedPredecessor(r, rules, nil) != nil', new: 'false'}

- name: request-lifts-a-quorums-limit
  promise: 3
  draws: '(?s)"max_parallel":1.*max_parallel":20'
  edits:
    - {old: '(!r.TerminatesFirst || order.MaxParallel < limit)', new: 'true'}

- name: tries-a-bad-image-on-the-next-node
  promise: 3
  draws: '(?s)"boot":"fails".*node-a'
  edits:
    - {old: 'if len(failed) == 0 || p.Ledger.Proved(image, r.Subject.Policy) {', new: 'if true {'}

- name: drains-for-a-host-that-has-not-joined
  promise: 3
  draws: '"joins":false'
  edits:
    - {old: 'return max(hooks.Warmup(d, member), evidence.JoinWarmup(d, member))', new: 'return hooks.Warmup(d, member)'}

- name: admits-failed-boots
  promise: 4
  draws: '"boot":"fails"'
  edits:
    - {old: 'wentWell(ended.Outcome, gate): verdict.Acceptable = true', new: 'ended.Outcome == fleet.Passed, ended.Outcome == fleet.Failed: verdict.Acceptable = true'}

- name: admits-new-images-blind
  promise: 4
  draws: no-agent
  edits:
    - {old: 'verdict.Acceptable = gate.WhenBlind == policy.AdmitKnown && around.Known', new: 'verdict.Acceptable = gate.WhenBlind == policy.AdmitKnown'}

- name: hook-lax-in-rollouts
  promise: 4
  draws: '"service":"(gate|amiroll|sqs|dynamodb)"'
  edits:
    - {old: 'strict := d.Record.Phase.InFlight() ||', new: 'strict :='}

- name: bypass-cannot-be-ended
  promise: 4
  draws: '"end":true'
  edits:
    - {old: 'Selector: e.Selector, Until: origin.At.Add(e.Request.Duration())}', new: 'Selector: e.Selector, Until: origin.At.Add(e.Request.Duration())}; if e.Request.End { return }'}

- name: bypass-never-expires
  promise: 4
  draws: '"action":"bypass"'
  edits:
    - {old: 'return bypass, now.Before(bypass.Until)', new: 'return bypass, !bypass.Until.IsZero()'}

- name: never-attaches-the-hook
  promise: 4
  edits:
    - {old: '&& !managedByEKS', new: '&& managedByEKS'}

- name: watched-refresh-has-no-warmup
  promise: 4
  draws: '"hold":"never"|waiter|poll|protect'
  edits:
    - {old: 'return max(needed+Reaction, member.Warmup, stated).Round(time.Second)', new: 'return time.Second'}
    - {old: 'late := d.Since(instance.Launched) >= warmup-hooks.Reaction', new: 'late := false'}

- name: cancels-without-terminating
  promise: 4
  draws: '"boot":"(fails|hangs)".*("hold":"never"|waiter|poll|protect)'
  edits:
    - {old: 'if len(ending) > 0 {', new: 'if false {'}

- name: status-hides-watched-groups
  promise: 4
  draws: '"hold":"never"'
  edits:
    - {old: 'Watched: why != "",', new: 'Watched: false,'}

- name: a-signal-rules-out-the-hook
  promise: 4
  draws: cfnsignal
  edits:
    - {old: 'if call.Need == NeedsService || call.Need == NeedsNoHook {', new: 'if call.Need != "" {'}

- name: never-sees-the-alias-move
  promise: 5
  edits:
    - {old: 'if known >= 0 && now.Sub(h.Moved) < staleFor {', new: 'if h.Present != "" || (known >= 0 && now.Sub(h.Moved) < staleFor) {'}

- name: overlooks-the-warm-pool
  promise: 5
  draws: warm
  edits:
    - {old: 'ref != nil && !instance.Leaving() {', new: 'ref != nil && !instance.Leaving() && instance.State[:4] != "Warm" {'}

- name: finishes-without-refreshing
  promise: 5
  edits:
    - {old: 'if len(stale) == 0 {', new: 'if len(stale) <= 1 {'}

- name: refused-launches-go-unseen
  promise: 5
  draws: '"boot":"(fails|hangs)".*set_capacity'
  edits:
    - {old: 'if !enough() || d.Record.Rollout != nil || (d.UndoesOnTrial(member.Name, refused[0].Image) && !StoppedByPool(member, refused[0])) {', new: 'if true {'}

- name: refreshes-after-the-stack-has
  promise: 6
  draws: 'rolling|signals'
  edits:
    - {old: '(ro.Force && instance.Launched.Before(ro.Started))', new: '(d.RollsItself() && !ro.Refreshes[instance.Group].Over)'}

- name: ignores-alarms
  promise: 7
  draws: '"alarms".*set_alarm'
  edits:
    - {old: 'if slices.Contains(ro.Firing, name) || (!alarm.Firing', new: 'if true || (!alarm.Firing'}

- name: alarm-only-stops
  promise: 7
  draws: '"alarms".*set_alarm'
  edits:
    - {old: 'suspects = append(suspects, image)', new: ''}

- name: skips-the-bake
  promise: 7
  draws: alarms
  edits:
    - {old: 'BakeEnds = d.Now.Add(d.Policy.Bake)', new: 'BakeEnds = d.Now'}

- name: bad-boots-only-stop
  promise: 7
  draws: '"boot":"fails"'
  edits:
    - {old: 'f.Retry = rollout.RetryFreely d.Undo(f.Ending)', new: 'end(d, rollout.EventStopped, rollout.Stopped, f.Problem)'}

- name: tolerates-bad-boots-in-service
  promise: 7
  draws: '"boot":"fails".*("hold":"never"|waiter|poll|protect)'
  edits:
    - {old: '|| slices.ContainsFunc(boots, func(b rollout.BadBoot) bool { return b.Serving })', new: ''}

- name: forgets-the-bar
  promise: 7
  draws: '"boot":"fails"'
  edits:
    - {old: 'bar.Witness = !d.Record.LastFailed && !bar.Untested d.Bar(images, bar)', new: 'for _, image := range images { delete(d.Record.Bars, image) }'}

- name: rollback-leaves-instances
  promise: 7
  draws: '"alarms".*set_alarm'
  edits:
    - {old: 'return aimed && instance.Image == target && target != ro.From[ref.Name]', new: 'return false'}

- name: cancels-any-refresh
  promise: 8
  draws: start_refresh
  edits:
    - {old: 'if why := d.ActiveRefresh(member.Name); why != nil {', new: 'if why := d.ActiveRefresh(member.Name); why != nil { d.Do(rollout.Action{Kind: rollout.CancelRefresh, On: member.Name})'}
    - {old: '*Obstacle { return d.ActiveRefresh(member.Name) })', new: '*Obstacle { return nil })'}

- name: deletes-any-change-set
  promise: 8
  draws: create_change_set
  edits:
    - {old: 'return strings.HasPrefix(set.Name, fleet.ChangeSetPrefix)', new: 'return strings.HasPrefix(set.Name, "")'}

- name: takes-over-inline-hooks
  promise: 8
  draws: hook
  edits:
    - {old: 'state.Hook, state.Default = HookInline, hook.DefaultResult', new: 'state.Hook, state.Default = HookAttached, hook.DefaultResult'}

- name: rolls-while-observing
  promise: 8
  draws: observe
  edits:
    - {old: 'case !d.Policy.Observe: return nil', new: 'case true: return nil'}

- name: judges-while-observing
  promise: 8
  draws: observe
  edits:
    - {old: 'if p.Observe { gate.Mode = GateOff }', new: ''}

- name: rolls-back-on-any-request
  promise: 9
  draws: '"action":"(pause|bypass)"'
  edits:
    - {old: 'for _, throughout := range []bool{true, false} {', new: 'if d.Record.Rollout.Begun && len(d.Overrides.Pauses)+len(d.Overrides.Bypasses) > 0 { return rollout.Retracted.Failure(d.Record.Why) }; for _, throughout := range []bool{true, false} {'}

- name: trusts-a-stale-read
  promise: 9
  draws: stale_reads
  edits:
    - {old: 'if d.Since(ro.Move.Ended) < rollout.StaleReads {', new: 'if false {'}

- name: leaves-change-sets
  promise: 9
  edits:
    - {old: 'if !unexecuted(set) || inHand ||', new: 'if true || inHand ||'}

- name: any-quarantine-holds-all-images
  promise: 9
  draws: '"action":"quarantine"'
  edits:
    - {old: 'quarantine, found := d.Peers.Ledger.Quarantine(image) if !found {', new: 'quarantine, found := d.Peers.Ledger.Quarantine(image); if !found && len(d.Overrides.Quarantined) == 0 {'}

- name: waits-without-a-remedy
  promise: 10
  edits:
    - {old: 'remedy := "None needed. To roll it now, run " + d.Record.Command("refresh") + "."', new: 'remedy := ""'}

- name: status-hides-blocked-workloads
  promise: 10
  edits:
    - {old: 'return !r.Left.IsZero() }) prospects := forecast(records, policies,', new: 'return !r.Left.IsZero() || r.Phase == rollout.Blocked }); prospects := forecast(records, policies,'}

- name: odd-workload-fails-the-pass
  promise: 10
  draws: 'fixed|dynamic'
  edits:
    - {old: 'if !p.serveSurveyed(ctx, found, w, drifted[w.Name]) {', new: 'if len(w.Problems) > 0 && p.Record(w.Name).Phase != "" { return fmt.Errorf("%s", w.Problems[0].Reason) }; if !p.serveSurveyed(ctx, found, w, drifted[w.Name]) {'}

- name: hook-stays-strict
  promise: 11
  edits:
    - {old: 'strict := d.Record.Phase.InFlight() ||', new: 'strict := true ||'}

- name: blind-gate-refuses-known-images
  promise: 11
  draws: '"service":"ssm"|ssm:SendCommand'
  edits:
    - {old: 'verdict.Acceptable = gate.WhenBlind == policy.AdmitKnown && around.Known', new: 'verdict.Acceptable = false'}

- name: ignores-the-scripts
  promise: 11
  draws: '(waiter|poll|protect).*set_capacity'
  edits:
    - {old: 'if call.Need == NeedsService || call.Need == NeedsNoHook {', new: 'if call.Need == "" {'}

- name: no-probation
  promise: 11
  draws: 'opaque.*set_capacity'
  edits:
    - {old: 'return b.Held() && rules.Probation.Covers(b.Source) &&', new: 'return false &&'}

- name: probation-fails-in-silence
  promise: 11
  draws: 'opaque.*set_capacity'
  edits:
    - {old: 'd.Announce(rollout.EventHookRemoved, notice)', new: ''}

- name: a-refused-signal-fails-the-boot
  promise: 11
  draws: 'cfnsignal.*set_capacity'
  edits:
    - {old: 'r = a.apply(r).withoutRefusedSuccess()', new: 'r = a.apply(r)'}

- name: a-version-loses-its-snapshots
  promise: 2
  draws: 'snapshots.*edit_launch_templates'
  edits:
    - {old: 'len(snapshotDevices(devices)) > 0 {', new: 'false {'}

- name: a-version-says-who-made-it
  promise: 2
  draws: edit_launch_templates
  edits:
    - {old: 'VersionDescription: optional(aws.ToString(from.VersionDescription)),', new: 'VersionDescription: optional("patched by amiroll"),'}

- name: resends-half-a-mixed-policy
  promise: 2
  draws: 'spot_percent.*edit_launch_templates'
  edits:
    - {old: 'launch := policy.LaunchTemplate', new: 'launch := policy.LaunchTemplate; policy.InstancesDistribution = nil'}

- name: a-repeated-call-adds-a-version
  promise: 2
  draws: 'edit_launch_templates.*lose_answers'
  edits:
    - {old: 'ClientToken: &token,', new: 'ClientToken: optional(token[:0]),'}

- name: tidies-old-versions
  promise: 8
  draws: edit_launch_templates
  edits:
    - old: 'DefaultVersion: &version}) return err'
      new: 'DefaultVersion: &version}); _, _ = c.ec2.DeleteLaunchTemplateVersions(ctx, &ec2.DeleteLaunchTemplateVersionsInput{LaunchTemplateId: &from.TemplateID, Versions: []string{from.Version}}); return err'

- name: overlooks-who-shares-a-template
  promise: 8
  draws: '-sharer.*edit_launch_templates'
  edits:
    - {old: 'if group == "" || ref.Source.Image != "" {', new: 'if true {'}

- name: edits-templates-unasked
  promise: 8
  draws: '"version":'
  edits:
    - {old: 'if !u.policies[0].EditLaunchTemplates || p.holderOf(group) != nil {', new: 'if p.holderOf(group) != nil {'}
    - {old: 'if !u.policies[0].EditLaunchTemplates { continue }', new: ''}

- name: takes-anybodys-image
  promise: 5
  draws: owners
  edits:
    - {old: 'Owners: pattern.Owners, Filters: filters,', new: 'Filters: filters,'}

- name: ignores-target-health
  promise: 7
  draws: '"serves":false'
  edits:
    - {old: 'if t.tooMany(d, len(t.failing)+len(t.replaced)) {', new: 'if false {'}

- name: refresh-outruns-targets
  promise: 7
  draws: '"serves":false'
  edits:
    - {old: 'if forward && len(d.Balancers(member)) > 0 {', new: 'if false {'}

- name: stack-outruns-targets
  promise: 7
  long: true
  draws: '(?s)"serves":false.*(rolling|signals|refresh)[a-z-]*(alb|classic|traffic)'
  edits:
    - {old: 'gate.Pacing = pacing(d, member)', new: '_ = pacing(d, member)'}

- name: lets-the-first-batch-in
  promise: 7
  long: true
  draws: '(?s)"serves":false.*(rolling|signals|refresh)[a-z-]*(alb|classic|traffic)'
  edits:
    - {old: 'paced.RegisterWith = d.Balancers(member)', new: ''}

- name: deletes-the-old-group-unmonitored
  promise: 7
  long: true
  draws: '(?s)"serves":false.*replacing[a-z-]*(alb|classic|traffic).*"monitoring_time":"20m"'
  edits:
    - {old: 'Monitoring: monitoringFor(d, want)', new: 'Monitoring: cmp.Or(new(time.Duration), monitoringFor(d, want))'}

- name: monitors-unasked
  promise: 2
  draws: 'replacing'
  edits:
    - {old: 'return d.Policy.Refresh.MonitoringTime', new: 'return 10 * time.Minute'}

- name: registers-a-bad-boot
  promise: 4
  draws: '(?s)"boot":"fails".*(rolling|signals|refresh)[a-z-]*(alb|classic|traffic)'
  edits:
    - {old: '&& wentWell(ended.Outcome, rules.Gate) &&', new: '&&'}

- name: ignores-deaths-at-launch
  promise: 7
  draws: '"launches":false'
  edits:
    - {old: 'if len(deaths) < max(least, 1) {', new: 'if true {'}

- name: keeps-an-image-that-fails-on-trial
  promise: 7
  long: true
  draws: '("launches":false|"boot":"fails").*"desired":0'
  edits:
    - {old: 'if failedOnTrial(d) {', new: 'if false {'}

- name: launch-image-goes-unnoticed
  promise: 5
  long: true
  draws: set_image
  edits:
    - {old: 'if fleet.IsImageID(use.Image) && d.Gone(use.Image) &&', new: 'if false &&'}

- name: never-stalls
  promise: 12
  long: true
  edits:
    - {old: 'missed >= 0 { stall(', new: 'false { stall('}

- name: no-forecast-needs-nobody
  promise: 12
  long: true
  edits:
    - {old: 'case d.Since(o.NoForecastSince) >= noForecastFor:', new: 'case false:'}

- name: stalls-in-silence
  promise: 12
  long: true
  edits:
    - {old: 'd.Announce(rollout.EventStalled, why)', new: ''}

- name: forecast-ignores-minimum-age
  promise: 12
  long: true
  draws: min_image_age
  edits:
    - {old: 'at = fleet.Later(r.EligibleAt, pause.Until)', new: 'at = pause.Until'}

- name: deadline-stops-in-a-bake
  promise: 12
  long: true
  draws: '"bake":"2d","deadline":"12h"'
  edits:
    - {old: 'if r.Step() == rollout.Baking { noteBehind(d) }', new: 'if r.Step() == rollout.Baking { r.BehindSince = time.Time{} }'}

- name: leaves-in-silence
  promise: 12
  draws: remove_policy
  edits:
    - {old: '{ announceLeaving(d) }', new: '{}'}

- name: follows-a-slip
  promise: 12
  long: true
  draws: 'set_parameter.*set_parameter'
  edits:
    - {old: 'if why := slipping(d, ref); why != nil {', new: 'if why := slipping(d, ref); false {'}
    - {old: '(!runs || history.Recalled(image))', new: '(!runs || true)'}

- name: bars-whatever-the-control-shows
  promise: 13
  draws: fail_boots
  edits:
    - {old: 'acquit(d, s, "the last good image did no better: "+control.Failed)', new: 'd.Uphold(rollout.Confirmed)'}

- name: bars-with-no-control
  promise: 13
  draws: 'fail_boots|disabled-key'
  edits:
    - {old: 'if f.Suspicion == nil { d.convict(', new: 'if true { d.convict('}

- name: bars-what-no-control-could-test
  promise: 13
  draws: 'cancel_refresh|"mode":"off"'
  edits:
    - {old: 'Untested: inDoubt,', new: 'Untested: inDoubt && false,'}

- name: one-failure-quarantines
  promise: 13
  draws: '"boot":"fails"'
  edits:
    - {old: 'len(witnesses) >= witnessesToQuarantine', new: 'len(witnesses) >= 1'}

- name: misses-a-control-that-has-gone
  promise: 13
  draws: 'fail_targets|disabled-key'
  edits:
    - {old: 'return append(controls, lostControls(d, s, member)...)', new: 'return controls'}
