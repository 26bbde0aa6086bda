#!/bin/sh
# Plans a second, small epic for Larder, which agent.sh can work through.
set -eu

cr create --id larder-share --type epic 'Share a list'
cr create --parent larder-share 'Make an invitation link'
cr create --parent larder-share 'Join a list from a link' --depends-on larder-share.1
cr create --parent larder-share 'Show who is on a list' --depends-on larder-share.1
cr create --parent larder-share 'Send invitations by text message' --depends-on larder-share.1
