#!/bin/sh
# amiroll's boot probe. It waits a bounded time for cloud-init to finish, prints one report of
# under 24,000 characters, and exits 0. It changes nothing and needs no network. The self-report part
# drops its indentation and every line that starts with #, so no string may depend on either.
#
#   AMIROLL_WAIT      seconds to wait for a boot that is not over
#   AMIROLL_TAIL      false leaves the output of the boot and of ready_command out
#   AMIROLL_READY     ready_command, in base64
#   AMIROLL_INSTANCE  this instance's id, where Run Command does not supply it
#   AMIROLL_ROOT      a folder to read in place of /

root=${AMIROLL_ROOT:-}
lib=$root/var/lib/cloud
run=$root/run/cloud-init
config=$lib/instance/cloud-config.txt
PATH=${PATH:-/usr/bin:/bin}:/usr/local/bin:/usr/local/sbin:/usr/sbin:/sbin:/snap/bin

# Logs hold any bytes at all, which tools reject in other locales.
bytes() { LC_ALL=C "$@"; }
read_text() { cat "$@" 2>/dev/null | bytes tr -d '\000'; }

bounded() {
  if command -v timeout >/dev/null 2>&1; then timeout -k 2 "$@"; else shift && "$@"; fi
}

# put KEY LINES WIDTH prints each input line as KEY=line, in printable ASCII.
put() {
  bytes tr '\t' ' ' | bytes sed "s/$(printf '\033')\[[0-9;?]*[A-Za-z]//g" |
    bytes tr -d '\000-\011\013-\037\177' | bytes tr '\200-\377' '[?*]' |
    LC_ALL=C awk -v key="$1" -v lines="$2" -v width="$3" \
      'NF && n++ < lines { print key "=" substr($0, 1, width) }'
}

word() { [ -z "$2" ] || printf '%s\n' "$2" | put "$1" 1 100; }
systemd() { [ -d "$root/run/systemd/system" ] && bounded 3 systemctl "$@" 2>/dev/null; }
has() { printf '%s\n' "$history" | grep -qx "$1"; }
recall() { printf '%s\n' "$history" | bytes sed -n "s/^$1 //p"; }

# json_list NAME FILE prints the strings in lists of that name. cloud-init writes one to a line.
json_list() {
  read_text "$2" | LC_ALL=C awk -v name="$1" '
    inside && /^ *\]/ { inside = 0 }
    inside { sub(/^ *"/, ""); sub(/",? *$/, ""); if (!seen[$0]++) print }
    $0 ~ "^ *\"(" name ")\": \\[ *$" { inside = 1 }'
}

# Reads what the log says of this instance. Lines before its id first appears are the image's. A later
# boot forgets the first one's failures, so those are taken from here for as long as the log has them.
read_history() {
  read_text "$root/var/log/cloud-init.log" | LC_ALL=C awk -v id="$boot_instance" '
    function forget() { n = 0; failures = ""; split("", seen); split("", broken) }
    function tell(i) { print "warning " warnings[i]; own[author[i]] = own[author[i]] " " ++told }
    ours && /^Command: .*\/scripts\// && match($0, /\/var\/lib\/cloud\/[^]\047]*/) { failures = failures "failed " substr($0, RSTART, RLENGTH) "\n" }
    !match($0, /\[[A-Z]+\]: /) { next }
    { level = substr($0, RSTART + 1, RLENGTH - 4); text = substr($0, RSTART + RLENGTH) }
    text ~ /^\[[a-z]+\] init will now be targeting instance id: / {
      ours = index(text, "id: " id ". new=")
      if (!ours) next
      if (text ~ /new=True/) { first = 1; later = closed = 0; split("", stages); forget() }
      else if (!found) later = 1
      if (closed && !first) { closed = 0; forget() }
      if (stages[substr(text, 1, 4)]++) later = 1
      found = 1
    }
    !ours { next }
    text ~ /^Cloud-init v.*modules:final/ && !banner { banner = text }
    text ~ /^Cloud-init v.* finished at / && first && !later { took = $(NF - 1) }
    text ~ /^start: / { module = text; sub(/^[^\/]*\/config-/, "", module); sub(/:.*/, "", module) }
    text ~ /^finish: modules-final\/config-scripts[-_]user: / {
      if (text ~ /ran successfully/) { if (closed && scripts == "failed") forget(); scripts = "ran" }
      else if (text ~ /: FAIL: /) scripts = "failed"
      else if (first && later && scripts == "") scripts = "interrupted"
    }
    text ~ /^finish: modules-final: / && (scripts != "" || !first) { closed = 1 }
    !closed && level ~ /WARNING|ERROR|CRITICAL|DEPRECATED/ {
      sub(/^Failed to shellify.*/, "Failed to shellify runcmd", text)
      if (sub(/ \(<module .*>\) failed$/, " failed", text)) broken[module] = 1
      if (!seen[module substr(text, 1, 60)]++) { warnings[++n] = text; author[n] = module }
    }
    END {
      if (found) print "found"
      if (later) print "later"
      if (scripts != "") print "scripts " scripts
      printf "%sbanner %s\ntook %s\n", failures, banner, took
      # The report has room for only so many: those that can fail a boot go first.
      grave = "^(Used fallback|Failed (fetching|loading yaml|at merging|to shellify|to render|calling|decomp)|Fetching from|Ignoring jinja|Cannot render|Boothooks|Running module)"
      for (i = 1; i <= n; i++) if (warnings[i] ~ grave) tell(i)
      for (i = 1; i <= n; i++) if (warnings[i] !~ grave) tell(i)
      for (module in broken) print "module " module own[module]
    }'
}

# A result without boot-finished is what SIGTERM leaves, unless the module that writes it is left out.
was_cut_short() {
  [ -e "$lib/instance/boot-finished" ] || [ -n "$errors" ] || has 'scripts ran' && return 1
  has 'scripts failed' && return 0
  if grep -qs '^cloud_final_modules:' "$config"; then
    grep -qs '^ *-.*final[-_]message' "$config"
  else
    grep -qsr '^ *-.*final[-_]message' "$root/etc/cloud/cloud.cfg" "$root/etc/cloud/cloud.cfg.d"
  fi
}

# Lists the command lines of cloud-init's stages, marked "stage", and of what they have started.
boot_processes() {
  bounded 3 ps -e -ww -o pid= -o ppid= -o args= 2>/dev/null | LC_ALL=C awk '
    { pid = $1; parent[pid] = $2; $1 = $2 = ""; args[pid] = $0 }
    /^ *[^ ]*python[^ ]* .*\/cloud-init (init|modules|--all-stages)/ { stage[pid] = 1; print "stage" }
    END {
      for (pid in args)
        for (up = parent[pid]; up in parent && depth[pid]++ < 50; up = parent[up])
          if (up in stage) { print args[pid]; break }
    }'
}

# power_state acts once cloud-init has said "done", from a child that outlives it.
reboot_is_coming() {
  has later && return 1
  grep -qs '^power_state:' "$config" || return 1
  [ -e "$root/run/systemd/shutdown/scheduled" ] || boot_processes | grep -qx stage
}

is_disabled() {
  [ -e "$root/etc/cloud/cloud-init.disabled" ] || [ -e "$run/disabled" ] ||
    grep -qsw 'cloud-init=disabled' "$root/proc/cmdline"
}

# Sets state. Only /run belongs to this boot for sure: /var/lib/cloud may have come with the image.
look() {
  history='' errors=''
  system=$(systemd is-system-running)
  final=$(systemd is-failed cloud-final.service) # asked first, as it also fails just after writing a result
  if [ "$system" = stopping ]; then
    state=stopping
  elif [ -s "$run/result.json" ]; then
    boot_instance=$(read_text "$lib/data/instance-id")
    history=$(read_history)
    errors=$(json_list errors "$run/result.json")
    state=finished
    if was_cut_short; then state=cut-short; elif reboot_is_coming; then state=stopping; fi
  elif [ "$final" = failed ]; then
    state=crashed
  elif [ -e "$run/status.json" ]; then
    state=running
  elif [ ! -e "$root/etc/cloud/cloud.cfg" ] && [ ! -x "$root/usr/bin/cloud-init" ]; then
    state=absent
  elif is_disabled || [ "$system" = running ] || [ "$system" = degraded ]; then
    state=disabled # or left out of a boot that is over
  else
    state=not-started
  fi
}

# helper_log NAME prints what one of CloudFormation's helpers logged between this instance's first module and
# the end of the present boot. The rest is the image's, or cfn-hup's. Their clock is local time.
helper_log() {
  since=$(for mark in "$lib"/instance/sem/*; do date -r "$mark" '+%F %T' 2>/dev/null; done | sort | head -n 1)
  read_text "$root/var/log/$1.log" | LC_ALL=C awk -v id="$boot_instance" -v since="$since" -v until="$(date -r "$run/result.json" '+%F %T')" '
    /^[0-9-]+ [0-9:]+,/ {
      time = substr($0, 1, 19)
      if (match($0, /(unique ID |UniqueId=)i-[0-9a-f]+/)) ours = index($0, id)
      else if (!/Response error/) ours = time >= since
      if (ours && time <= until) print
    }'
}

# Counts the signals that a stack at rest refused. A script may send its output elsewhere, and the wire log may be off.
refusals() {
  {
    helper_log cfn-wire | bytes grep -c 'Response error.*state and cannot be signaled'
    read_text "$root/var/log/cloud-init-output.log" | LC_ALL=C awk -v banner="$(recall banner)" '
      banner ? $0 == banner : /^Cloud-init v.*modules:final/ { n = 0 }
      /ValidationError: .*state and cannot be signaled/ { n++ }
      END { print n + 0 }'
  } | sort -n | tail -n 1 | grep -vx 0
}

# Reads a shell script, and prints "signal" if its work ends with a cfn-signal that can say SUCCESS. If it has
# none, it prints its last command. The text never leaves the instance.
read_ending() {
  read_text "$1" | LC_ALL=C awk '
    function signals(text, words, i) {
      if (text ~ /cfn-signal +[-$]/) return text !~ / (-e|--exit-code)[ =]*[1-9]| (-s|--success)[ =]*false/
      for (i = split(text, words, /[ ;]+/); i; i--) if (words[i] in signaller) return 1
    }
    # "open" is a signal with no work after it yet, and "ended" one in a branch that is over.
    function statement(text) {
      sub(/^[ ({]*((then|do) |then$|do$)?[ ({]*/, "", text)
      if (text ~ /^(if|case) /) branch[++depth] = 0
      if (text ~ /^(else|elif|endcase)/) { branch[depth] += open; open = 0; sub(/^[a-z]+ */, "", text) }
      if (text ~ /^(fi|esac)[ )}]*$/) { open += branch[depth--]; return }
      if (sub(/\|\|.*/, "", text) && signals(text)) handled = 1
      gsub(/>&.|>+ *\/(dev|var\/log)\/[^ ]*/, "", text)
      gsub(/[$][(](date|hostname)[^)]*[)]/, "", text)
      if (signals(text)) open = 1
      else if (text ~ /^exit/) { if (text !~ / [1-9]/) ended += open; open = 0 }
      else if (text !~ /^((echo|printf|logger|date|set|done)( [^>|(`]*)?|[ )}]*)$/) { cut += open; last = text }
    }
    { gsub(/["\047\r]/, ""); gsub(/\t/, " "); sub(/^ +/, "") }
    heredoc { if ($0 == heredoc) heredoc = ""; next }
    { sub(/(^| )#.*/, ""); $0 = held $0; held = "" }
    sub(/\\$/, "") || /(\|\||&&) *$/ { held = $0 " "; next }
    match($0, /[^<]<<-? *[A-Za-z_][A-Za-z_0-9]*/) { heredoc = substr($0, RSTART + 3, RLENGTH - 3); sub(/^-? */, "", heredoc) }
    !name && /^(function +[^ ]+|[A-Za-z_0-9-]+ *\(\))/ { sub(/^function +/, ""); name = $0; sub(/[ ({].*/, "", name); body = "" }
    name {
      body = body ";" $0
      if (gsub(/[{]/, "{", body) != gsub(/[}]/, "}", body) || !/[}]/) next
      if (signals(body) && body ~ /cfn-signal[^;]*(; *(exit [$0]|return|echo|fi)[^;]*)*[; }]*$/) signaller[name] = body
      name = ""
      next
    }
    /^trap / {
      handled = 1
      if (/ (EXIT|0)( |$)/ && signals($0) && index($0 (($2 in signaller) ? signaller[$2] : ""), "$?")) trapped = 1
      next
    }
    {
      gsub(/;;/, ";endcase;"); gsub(/\|\| *[{(].*[})]/, "||")
      n = split($0, part, /;|&&/)
      for (i = 1; i <= n; i++) statement(part[i])
    }
    END { print (cut ? "" : open + ended + trapped ? (handled ? "handled-" : "") "signal" : "command " last) }'
}

# A script's last command may be another script, which does the signalling.
ending() {
  last=$(read_ending "$1")
  called=$(printf '%s\n' "$last" | bytes sed -En 's/^((command|sudo|exec|source|\.|[^ ]*\/(ba)?sh|bash|sh|-[^ ]*) +)*(\/[^ ]*).*/\4/p')
  [ -f "$root$called" ] && bytes grep -qI cfn-signal "$root$called" && last=$(read_ending "$root$called")
  printf '%s\n' "$last" | grep -Ex '(handled-)?signal' || echo other
}

# Once the log has rotated, the error has their names. In 19.3 it has none, so each script is suspect.
failed_scripts() {
  recall failed | grep . && return
  names=$(printf '%s\n' "$errors" | sed -n 's/.*scripts[-_]user.* failures (\([^)]*\)).*/\1/p; s/.*scripts[-_]user.* failures in .*/*/p' | tr , ' ')
  (cd "$lib/instance/scripts" 2>/dev/null && for name in $names; do echo "/var/lib/cloud/instance/scripts/$name"; done)
}

report_helpers() {
  signals=$(helper_log cfn-init | bytes sed -n 's/.*] Signaling resource .* and status \([A-Z]*\).*/\1/p' | tr '[:upper:]' '[:lower:]')
  printf '%s\n' "$signals" | tail -n 20 | put signal 20 8
  [ -z "$signals" ] || word refusals "$(refusals)"
  helper_log cfn-init | bytes grep -E -e '-(Starting build|BUILD FAILED!)-' | tail -n 1 | bytes grep -q FAILED && echo cfn-init=failed
  [ -z "$signals" ] || failed_scripts | tail -n 10 | while read -r script; do ending "$root$script"; done | put failed-script 10 20
}

# Without the log, this is the first boot if /run is older than every mark that a module has left.
# shellcheck disable=SC2012
boot_seconds() {
  recall took | grep . && return
  ! has later && [ -d "$lib/instance/sem" ] && ls -dtr "$run"/* "$lib"/instance/sem/* 2>/dev/null | head -n 1 | grep -qF "$run/" &&
    read_text "$lib/instance/boot-finished"
}

try_ready() {
  ready=failed ready_exit=126
  check=$(printf '%s' "$AMIROLL_READY" | base64 -d) || return
  output=$(mktemp 2>/dev/null) || output=/dev/null
  # Output goes to a file, as a child left in the background would hold a pipe open.
  (cd / && bounded 25 sh -c "$(printf '%s' "$check" | tr -d '\r')") </dev/null >"$output" 2>&1
  ready_exit=$?
  ready_output=$(tail -c 8000 "$output" | bytes tr -d '\000' | tail -n 10)
  [ "$output" = /dev/null ] || rm -f "$output"
  [ "$ready_exit" = 0 ] && ready=passed
}

# No policy tolerates a failure of the user's scripts, so only a refused signal can excuse one.
is_hopeless() { printf '%s' "$errors" | grep -q "'scripts[-_]user'" && [ -z "$(refusals)" ]; }

is_over() {
  ready='' ready_exit='' ready_output=''
  look
  case $state in
    crashed) return 0 ;;
    finished | absent | disabled) [ -z "${AMIROLL_READY:-}" ] || is_hopeless || try_ready ;;
    *) return 1 ;;
  esac
}

# Prints the type that cloud-init gave each part of the user data that is not blank. Indented MIME
# leaves a single blank text/plain part, and no warning.
part_types() {
  bytes grep -qs '[^[:space:]]' "$lib/instance/user-data.txt" || return
  read_text "$lib/instance/user-data.txt.i" | LC_ALL=C awk '
    function close_part() { if (filled && !seen[type]++) print type }
    !boundary && match($0, /boundary="[^"]*"/) { boundary = "--" substr($0, RSTART + 10, RLENGTH - 11); next }
    boundary && $0 == boundary "--" { close_part(); if (parts == 1 && !filled && type == "text/plain") print type; exit }
    boundary && $0 == boundary { close_part(); parts++; head = 1; filled = 0; type = "text/plain"; next }
    head && tolower($0) ~ /^content-type:/ { type = tolower($0); sub(/^[^:]*: */, "", type); sub(/[; \r].*/, "", type) }
    head { if ($0 ~ /^\r?$/) head = 0; next }
    parts && /[^ \t\r]/ { filled = 1 }
    type == "text/x-not-multipart" && /apiVersion.*node\.eks\.aws/ { type = "application/node.eks.aws" }'
}

script_fault() {
  for script in "$lib"/instance/scripts/*; do
    [ -f "$script" ] || continue
    if [ "$(head -c 2 "$script" | bytes tr -d '\000')" = '#!' ]; then
      program=$(LC_ALL=C awk '{ sub(/^#! */, ""); print ($1 ~ /\/env$/ && $2 !~ /^-|=/) ? $2 : $1; exit }' "$script")
      [ -x "$(command -v "$program")" ] || echo no-interpreter
    elif LC_ALL=C awk 'NF { exit $1 !~ /^#!/ }' "$script"; then
      echo blank-before-shebang
    else
      echo no-shebang
    fi
  done
}

awaited() {
  LC_ALL=C awk -v live="$1" '
    /^[ \t]*#/ { next }
    /cloud-init +status.* (--wait|-w)|(while|until) .*(boot-finished|cloud-init +status)/ { print "cloud-init" }
    /wait +(target|instance|any-instance)-in-service/ { print "in-service" }
    /describe-auto-scaling-(instances|groups)|describe-(target|instance)-health/ { asks = 1 }
    /InService|healthy/ { compares = 1 }
    live && /^ *[^ ]*systemctl .*(start|--now)/ && !/--no-block/ { print "unit" }
    END { if (asks && compares) print "in-service" }'
}

# A polling loop shows only its sleep among the processes, so the scripts' text comes second.
waits_for() {
  boot_processes | awaited 1
  read_text "$lib"/instance/scripts/* | awaited 0
  boot_processes | grep -q cfn-init && read_text "$root/var/lib/cfn-init/data/metadata.json" | awaited 0
}

scripts_result() {
  recall scripts | grep . && return
  [ -e "$lib/instance/sem/config_scripts_user" ] && return
  for script in "$lib"/instance/scripts/*; do [ -f "$script" ] && echo never-ran; done
}

report() {
  if [ "$state" = running ] || [ "$state" = crashed ]; then
    boot_instance=$(read_text "$lib/data/instance-id")
    history=$(read_history)
  fi
  scripts='' signals='' warnings=$(recall warning)
  if [ "$state" = finished ]; then
    scripts=$(scripts_result)
    has found || warnings=$(json_list 'WARNING|ERROR|CRITICAL|DEPRECATED' "$run/status.json")
  fi

  echo 'amiroll-report 1'
  echo platform=linux
  word instance "${AMIROLL_INSTANCE:-${AWS_SSM_INSTANCE_ID:-}}"
  echo "state=$state"
  word version "$(read_text "$root/var/log/cloud-init-output.log" | bytes sed -n 's/^Cloud-init v\. \([^ ]*\) running.*/\1/p' | tail -n 1)"
  word boot-instance "$boot_instance"
  word datasource "$(read_text "$run/result.json" | bytes sed -n 's/^ *"datasource": "\([A-Za-z0-9]*\).*/\1/p')"
  has later && echo later-boot=yes
  [ "$state" = finished ] && word boot-seconds "$(boot_seconds | awk '$1 + 0 > 0 { print int($1 + 0.999) }')"
  word scripts "$scripts"
  [ -n "$errors" ] || [ "$scripts" = failed ] && word script-fault "$(script_fault)"
  [ "$state" = running ] && word waits-for "$(waits_for)"
  word ready "$ready"
  word ready-exit "$ready_exit"
  [ "$state" = finished ] && report_helpers
  [ -n "$boot_instance" ] && part_types | put part 16 80
  # This error goes on to quote every command.
  printf '%s\n' "$errors" | bytes sed 's/\(Failed to shellify\).*/\1/' | put error 8 400
  printf '%s\n' "$warnings" | put warning 20 300
  recall module | put module-warnings 6 80
  # A boot with nothing to explain leaves none of its output in Run Command's history.
  if [ "${AMIROLL_TAIL:-true}" != false ] && { [ "$scripts" != ran ] || [ -n "$errors$warnings" ] || [ "$ready" = failed ] || [ "${signals#*failure}" != "$signals" ]; }; then
    [ "$ready" = failed ] && printf '%s\n' "$ready_output" | put ready-output 10 200
    tail -c 65536 "$root/var/log/cloud-init-output.log" 2>/dev/null | bytes tr -d '\000' | bytes tr '\r' '\n' |
      bytes grep -v -e '^ci-info:' -e '^[[:space:]]*$' | tail -n 40 | put tail 40 200
  fi
  echo end
}

# Uptime, as the clock is often stepped during a boot.
now() { cut -d . -f 1 /proc/uptime 2>/dev/null || date +%s; }

case ${AMIROLL_WAIT:-} in
  '' | *[!0-9]*) seconds=0 ;;
  *) seconds=$(echo "$AMIROLL_WAIT" | awk '{ print $1 + 0 }') ;; # a leading zero would mean octal
esac
deadline=$(($(now) + seconds))
boot_instance=''
until is_over || [ "$(now)" -ge "$deadline" ]; do sleep 1; done
report
exit 0
