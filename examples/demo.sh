#!/bin/sh
# Translate, teach the model a bicycle workshop's words, translate again, and show why.
set -eu
out=demo

say() { printf '\n== %s\n' "$1"; }
show() {
    model=$1 from=$2
    shift 2
    for sentence in "$@"; do
        printf '   %s\n-> %s\n' "$sentence" "$(dragoman translate -m "$model" --from "$from" "$sentence")"
    done
}

say "Translating with starter, the small model in the package: English to French, and back"
show starter en "Where is the station?" "I would like to talk to your sister tomorrow."
show starter fr "Nous devons protéger les droits des enfants en Europe." "Merci pour votre aide."

say "Adapting it to 436 pairs from a bicycle workshop, and scoring it on 40 sentences of other shapes"
dragoman train examples/bike-workshop.tsv --valid examples/bike-workshop-valid.tsv \
    --init starter --epochs 5 -o "$out/workshop"

say "Translating sentences that are not in that corpus, with the adapted model"
show "$out/workshop" en "We have replaced the saddle and the inner tube." "Can you check my derailleur tomorrow?" \
    "The rear wheel is bent, but the frame is in good condition."

say "Showing which words led to which"
dragoman explain "We have replaced the saddle and the inner tube." -m "$out/workshop" -o "$out/explorer.html"
printf 'Open %s in a browser.\n' "$out/explorer.html"
