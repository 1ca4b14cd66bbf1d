#!/usr/bin/env bash
# watchdog.sh PID: ends a server that makes no headway on its way into the quorum.
#
# After an election, a server waits for its peers until initLimit is over, which must be long enough to
# copy all data. So a leader that the others passed over at the last moment would stay out for
# minutes, and a connection that went silent could hold up the quorum as long.
#
# Before that, it must hear from a majority, and never dials a peer that it has a connection to. If
# that peer's pod was replaced unheard, TCP takes a quarter of an hour to give the connection up.
shopt -s nullglob
server=$1
port=$(</etc/elected/probe-port)
# It outlives the container.
stalls=/tmp/stalls

# The quorum port, 2888, in the kernel's table of sockets.
leads=':0B48 \w+:0000 0A '
has_follower=':0B48 \w+:\w+ 01 '
follows=':0B48 01 '
# The election port, 3888, with three or more retransmissions in a row.
goes_unheard=':0F30 (\w+:\w+ )?01 \S+ \S+ 0*([3-9A-F]|[1-9A-F]\w) '
has_socket() { grep -qsE "$1" /proc/net/tcp /proc/net/tcp6; }

says_it_does_not_serve() {
  local answer
  { printf srvr >&3 && read -r -t 2 answer <&3; } 2>/dev/null 3<>"/dev/tcp/127.0.0.1/$port" &&
    [[ $answer == *'not currently serving'* ]]
}

# A member that is simply cut off would gain nothing by a restart.
reaches_a_peer() {
  local host
  while read -r host; do
    # shellcheck disable=SC2016 # the host stays an argument
    ! timeout 1 bash -c ': 3<>"/dev/tcp/$1/3888"' - "$host" 2>/dev/null || return 0
  done < <(sed -n "/^server\.${POD_NAME##*-}=/d; s/^server[^=]*=\([^:]*\):.*/\1/p" /etc/elected/peers)
  return 1
}

# How often the threads that lead, follow and copy have run. Fails if one is at work right now, or
# if the kernel does not count.
activity() {
  local thread
  for thread in "/proc/$server/task/"*; do
    [[ $(<"$thread/comm") =~ ^(QuorumPeer\[|LearnerHandler|Sender-) ]] || continue
    grep -q '^State:.*sleeping' "$thread/status" && grep 'ctxt_switches:.*[1-9]' "$thread/status" || return
  done 2>/dev/null
}

# Prints the same for as long as the server waits in vain, and fails while it may be getting on.
wait_state() {
  if has_socket "$leads|$follows"; then
    activity
  else
    has_socket "$goes_unheard" && reaches_a_peer && echo unheard
  fi
}

# In seconds. A peer is rightly silent while it writes a snapshot, which is no larger than the
# server's memory; its own snapshots can be far smaller. Each restart doubles the time.
patience() {
  local kibibytes=0
  if has_socket "$follows|$has_follower"; then
    read -r _ kibibytes _ < <(grep VmRSS "/proc/$server/status")
  fi
  echo $(((10 + kibibytes / 1024 / 8) << $(wc -l <"$stalls")))
}

touch "$stalls"
idle=0 before=
while sleep 2; do
  if ! says_it_does_not_serve; then
    idle=0
    [ ! -s "$stalls" ] || ! bash /etc/elected/ready.sh &>/dev/null || : >"$stalls"
  elif now=$(wait_state) && [ -n "$now" ] && [ "$now" = "$before" ]; then
    idle=$((idle + 2))
    if ((idle >= $(patience))); then
      echo "elected: the server has waited $idle s for a silent peer, so it restarts" >&2
      date >>"$stalls"
      kill -KILL "$server"
      exit
    fi
  else
    idle=0 before=$now
  fi
done
