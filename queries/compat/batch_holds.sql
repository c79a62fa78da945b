-- Whether message m is `listed`, one of the batch_members of observation d, and of its speaker.
m.id = listed.id AND ARRAY[m.workspace, m.session, m.peer] = listed.place
